import { defineMessages, plural } from "~/i18n";

export const messages = defineMessages({
  en: {
    keywords: "Keywords",
    noKeywords: "None of your words counted here.",
    origins: {
      typed: "as you typed it",
      spelling: "your word, with its spelling corrected",
      glossary: "a synonym from the glossary",
      phrase: "your words together, in order",
      title: "the document's title",
    },
    moreTerms: (count: number) => plural(count, "other term"),
    meaning: "Meaning",
    similar: (similarity: string) =>
      `Its similarity to your question is ${similarity}, where 1 would be the same meaning.`,
    assumed: "This document is not indexed by meaning yet, so this part is estimated from its keywords.",
    reranker: "Reranker",
    reranked: "A second model read the passage beside your question, and judged how well it answers.",
    score: "Score",
    scoreHint: "It orders the results of this search. Only documents that you may read affect it.",
    changed: "The results have changed since this search. Search again to see why.",
  },
  zh: {
    keywords: "关键词",
    noKeywords: "你输入的词在此没有得分。",
    origins: {
      typed: "你输入的词",
      spelling: "纠正拼写后的词",
      glossary: "术语表中的同义词",
      phrase: "按原顺序连续出现",
      title: "与文档标题一致",
    },
    moreTerms: (count) => `其他 ${count} 个词`,
    meaning: "语义",
    similar: (similarity) => `与你的问题的相似度为 ${similarity}（1 表示含义完全相同）。`,
    assumed: "此文档尚未建立语义索引，这一项根据关键词估算。",
    reranker: "重排序",
    reranked: "另一个模型对照你的问题阅读了该段落，并评判它回答得如何。",
    score: "得分",
    scoreHint: "用于本次搜索结果的排序，只受你有权阅读的文档影响。",
    changed: "搜索结果已有变化，请重新搜索后再查看。",
  },
});
