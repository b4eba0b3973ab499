import { useState } from "react";
import { Problem } from "~/api/problem";
import { language, useMessages } from "~/i18n";
import { common } from "~/i18n/common";
import { describeFieldError } from "~/i18n/errors";
import { FormDialog } from "~/ui/dialog";
import { TextArea } from "~/ui/fields";
import type { Values } from "~/ui/form";
import { Notice } from "~/ui/notice";
import { toast } from "~/ui/toast";
import { type Glossary, useSave } from "./data";
import { messages } from "./messages";
import { faultOf, formatTerms, identity, LIMITS, parseLines, parseTerms, type Terms } from "./terms";

interface Props {
  glossary: Glossary;
  onClose: () => void;
}

export function AddDialog({ glossary, onClose }: Props) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const save = useSave(glossary);

  async function add(values: Values) {
    const lines = parseLines(values.text("terms"));
    if (lines.length === 0) throw Problem.inField("terms", t.faults.tooFew);
    const blame = ({ line, terms }: (typeof lines)[number], cause: string) =>
      Problem.inField("terms", t.onLine(line, [...formatTerms(terms)].slice(0, 40).join(""), cause));
    const known = new Set(glossary.entries.map(identity));
    const fresh: typeof lines = [];
    for (const line of lines) {
      const fault = faultOf(line.terms);
      if (fault) throw blame(line, t.faults[fault]);
      if (!known.has(identity(line.terms))) fresh.push(line);
      known.add(identity(line.terms));
    }
    // New entries go first, where they are seen.
    const entries = [...fresh.map(({ terms }) => terms), ...glossary.entries];
    if (entries.length > LIMITS.entries) throw Problem.inField("terms", t.full(entries.length));
    try {
      if (fresh.length > 0) await save(entries);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const line = fresh[Number(error.field?.match(/^entries\[(\d+)\]/)?.[1])];
      throw line ? blame(line, describeFieldError(error, t.terms, language.get())) : error;
    }
    toast(t.added(fresh.length, lines.length - fresh.length));
  }

  return (
    <FormDialog
      wide
      title={t.add}
      description={t.visible}
      submitLabel={c.add}
      onSubmit={add}
      onClose={onClose}
    >
      <TextArea
        name="terms"
        label={t.lines}
        hint={t.linesHint}
        placeholder={t.example}
        rows={8}
        spellCheck={false}
      />
    </FormDialog>
  );
}

const placeIn = ({ entries }: Glossary, entry: Terms) => {
  const wanted = identity(entry);
  return entries.findIndex((other) => identity(other) === wanted);
};

export function EditDialog({ glossary, entry, onClose }: Props & { entry: Terms }) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const save = useSave(glossary);
  const place = placeIn(glossary, entry);
  // The reload after saving lacks the old entry too, and that is nobody else's doing.
  const [saved, setSaved] = useState(false);

  async function edit(values: Values) {
    const terms = parseTerms(values.text("terms"));
    const fault = faultOf(terms);
    if (fault) throw Problem.inField("terms", t.faults[fault]);
    await save(place < 0 ? [terms, ...glossary.entries] : glossary.entries.with(place, terms));
    setSaved(true);
    toast(c.saved);
  }

  return (
    <FormDialog title={t.edit} description={t.visible} submitLabel={c.save} onSubmit={edit} onClose={onClose}>
      <TextArea
        name="terms"
        label={t.terms}
        hint={t.termsHint}
        defaultValue={formatTerms(entry)}
        spellCheck={false}
      />
      {place < 0 && !saved && <Notice tone="warning">{t.gone}</Notice>}
    </FormDialog>
  );
}

export function RemoveDialog({ glossary, entry, onClose }: Props & { entry: Terms }) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const save = useSave(glossary);

  async function remove() {
    const place = placeIn(glossary, entry);
    if (place < 0) return toast(t.alreadyGone);
    await save(glossary.entries.toSpliced(place, 1));
  }

  return (
    <FormDialog
      danger
      title={t.remove}
      description={formatTerms(entry)}
      submitLabel={c.remove}
      onSubmit={remove}
      onClose={onClose}
    />
  );
}
