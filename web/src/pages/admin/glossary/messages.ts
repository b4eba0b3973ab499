import { defineMessages, plural } from "~/i18n";
import { LIMITS } from "./terms";

const entries = (count: number) => plural(count, "entry", "entries");
const zh = (count: number) => count.toLocaleString("zh");

export const messages = defineMessages({
  en: {
    title: "Glossary",
    description:
      "Synonyms, abbreviations and translations. A search for one term of an entry finds the others.",
    visible: "Terms show in anyone's score explanations, so keep confidential names out.",
    empty: "No entries yet",
    emptyHint: "An entry names one thing in several ways, such as PTO, paid time off and 年假.",
    filter: "Filter terms",
    count: entries,
    matching: (count: number, all: number) => `${count.toLocaleString("en")} of ${entries(all)}`,
    add: "Add entries",
    lines: "Entries, one on each line",
    linesHint:
      "Put commas or tabs between terms. You can paste rows from a spreadsheet, without their header.",
    example: "PTO, paid time off, 年假\nPO, purchase order, 采购订单",
    added: (count: number, known: number) =>
      `Added ${entries(count)}${known ? `; ${known.toLocaleString("en")} already there` : ""}`,
    edit: "Edit entry",
    editNamed: (name: string) => `Edit ${name}`,
    terms: "Terms",
    termsHint: 'Put commas between terms, and "quotation marks" around one that holds a comma.',
    remove: "Remove this entry?",
    onLine: (line: number, start: string, cause: string) => `Line ${line} (${start}): ${cause}`,
    faults: {
      tooFew: "An entry needs at least two different terms.",
      tooMany: `An entry may have at most ${LIMITS.terms} terms.`,
      tooLong: `A term may have at most ${LIMITS.characters} characters.`,
      wordless: "Each term needs a letter or a digit.",
    },
    full: (count: number) =>
      `This would make ${entries(count)}, and a glossary holds ${LIMITS.entries.toLocaleString("en")} at most.`,
    stale:
      "Somebody else has changed the glossary, so nothing was saved. Try again to apply your change to their version.",
    gone: "This entry has since been changed or removed. Saving adds yours as a new one.",
    alreadyGone: "That entry had already been changed or removed",
  },
  zh: {
    title: "术语表",
    description: "同义词、缩写和译名。搜索词条中的任一术语，也能找到其余术语。",
    visible: "术语会出现在任何人的得分说明中，请勿写入保密名称。",
    empty: "还没有词条",
    emptyHint: "一个词条是同一事物的几种叫法，例如年假、带薪休假和 PTO。",
    filter: "筛选术语",
    count: (count) => `共 ${zh(count)} 个词条`,
    matching: (count, all) => `${zh(all)} 个词条中有 ${zh(count)} 个匹配`,
    add: "添加词条",
    lines: "词条，每行一个",
    linesHint: "术语之间用逗号、顿号或制表符分隔。可以直接粘贴电子表格中的多行（不含表头）。",
    example: "年假，带薪休假，PTO\n采购订单，purchase order，PO",
    added: (count, known) => `已添加 ${zh(count)} 个词条${known ? `，另有 ${zh(known)} 个已存在` : ""}`,
    edit: "编辑词条",
    editNamed: (name) => `编辑${name}`,
    terms: "术语",
    termsHint: "术语之间用逗号分隔；本身含逗号的术语请加英文双引号。",
    remove: "移除此词条？",
    onLine: (line, start, cause) => `第 ${line} 行（${start}）：${cause}`,
    faults: {
      tooFew: "一个词条至少需要两个不同的术语。",
      tooMany: `一个词条最多 ${LIMITS.terms} 个术语。`,
      tooLong: `一个术语最多 ${LIMITS.characters} 个字符。`,
      wordless: "每个术语都须含有文字或数字。",
    },
    full: (count) => `添加后将有 ${zh(count)} 个词条，而术语表最多容纳 ${zh(LIMITS.entries)} 个。`,
    stale: "其他人刚刚修改了术语表，本次未保存。再次提交即可把你的修改应用到最新版本。",
    gone: "此词条已被修改或移除。保存后，你的内容将作为新词条添加。",
    alreadyGone: "该词条此前已被修改或移除",
  },
});
