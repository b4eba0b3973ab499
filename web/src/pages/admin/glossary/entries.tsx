import { Pencil, SearchX, Trash2 } from "lucide-react";
import { useMemo, useState } from "react";
import { useMessages } from "~/i18n";
import { common } from "~/i18n/common";
import { Button, IconButton } from "~/ui/button";
import { FilterInput } from "~/ui/fields";
import { Empty } from "~/ui/states";
import { Table } from "~/ui/table";
import { messages } from "./messages";
import { folded, formatTerms, type Terms } from "./terms";

/** The glossary comes whole, and only so many of its rows are drawn at a time. */
const PAGE = 50;

export interface Change {
  kind: "edit" | "remove";
  entry: Terms;
}

export function Entries({ entries, onChange }: { entries: Terms[]; onChange?: (change: Change) => void }) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const [filter, setFilter] = useState("");
  const [shown, setShown] = useState(PAGE);
  const rows = useMemo(
    () => entries.map((entry, place) => ({ entry, place, text: folded(entry.join("\n")) })),
    [entries],
  );
  const wanted = folded(filter).trim();
  const matching = rows.filter(({ text }) => text.includes(wanted));

  const buttons = ({ entry }: { entry: Terms }) => (
    <div className="flex gap-1">
      <IconButton
        icon={Pencil}
        label={t.editNamed(formatTerms(entry))}
        onClick={() => onChange?.({ kind: "edit", entry })}
      />
      <IconButton
        icon={Trash2}
        label={c.removeNamed(formatTerms(entry))}
        onClick={() => onChange?.({ kind: "remove", entry })}
      />
    </div>
  );

  return (
    <div className="space-y-4">
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <FilterInput
          label={t.filter}
          value={filter}
          onChange={(value) => {
            setFilter(value);
            setShown(PAGE);
          }}
        />
        <p role="status" className="text-sm text-muted tabular-nums">
          {wanted ? t.matching(matching.length, entries.length) : t.count(entries.length)}
        </p>
      </div>
      {matching.length === 0 ? (
        <Empty icon={SearchX} title={c.noMatches} />
      ) : (
        <Table
          label={t.title}
          rows={matching.slice(0, shown)}
          rowKey={({ place }) => place}
          columns={[
            { header: t.terms, grow: true, cell: ({ entry }) => <TermList terms={entry} /> },
            onChange !== undefined && { cell: buttons },
          ]}
        />
      )}
      {matching.length > shown && (
        <div className="flex justify-center">
          <Button onClick={() => setShown(shown + PAGE)}>{c.loadMore}</Button>
        </div>
      )}
    </div>
  );
}

function TermList({ terms }: { terms: Terms }) {
  return (
    <ul className="flex flex-wrap gap-1.5">
      {terms.map((term) => (
        <li key={term} className="min-w-0 rounded-md bg-hover px-2 py-0.5 wrap-anywhere">
          {term}
        </li>
      ))}
    </ul>
  );
}
