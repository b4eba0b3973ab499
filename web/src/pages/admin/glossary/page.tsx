import { BookA, Plus } from "lucide-react";
import { useState } from "react";
import { isAdmin, useMe } from "~/app/session";
import { useMessages } from "~/i18n";
import { Button } from "~/ui/button";
import { Page } from "~/ui/page";
import { Empty, Loaded } from "~/ui/states";
import { useGlossary } from "./data";
import { AddDialog, EditDialog, RemoveDialog } from "./dialogs";
import { type Change, Entries } from "./entries";
import { messages } from "./messages";

export default function GlossaryPage() {
  const t = useMessages(messages);
  const mayChange = isAdmin(useMe());
  const query = useGlossary();
  // Kept above the rows, so that a dialog outlives an entry that somebody else has removed.
  const [change, setChange] = useState<Change | { kind: "add" }>();
  const add = mayChange && query.data && (
    <Button variant="primary" icon={Plus} onClick={() => setChange({ kind: "add" })}>
      {t.add}
    </Button>
  );

  return (
    <Page
      title={t.title}
      description={
        <>
          <p>{t.description}</p>
          <p>{t.visible}</p>
        </>
      }
      actions={add}
    >
      <Loaded query={query}>
        {(glossary) => {
          const dialog = { glossary, onClose: () => setChange(undefined) };
          return (
            <>
              {glossary.entries.length > 0 ? (
                <Entries entries={glossary.entries} onChange={mayChange ? setChange : undefined} />
              ) : (
                <Empty framed icon={BookA} title={t.empty} hint={t.emptyHint} />
              )}
              {change?.kind === "add" && <AddDialog {...dialog} />}
              {change?.kind === "edit" && <EditDialog {...dialog} entry={change.entry} />}
              {change?.kind === "remove" && <RemoveDialog {...dialog} entry={change.entry} />}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
