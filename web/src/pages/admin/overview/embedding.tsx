import type { Schemas } from "~/api/client";
import { useMessages } from "~/i18n";
import { Badge } from "~/ui/badge";
import { Notice } from "~/ui/notice";
import { Section } from "~/ui/page";
import { messages } from "./messages";

export function Embedding({ progress }: { progress?: Schemas["EmbeddingProgress"] }) {
  const t = useMessages(messages).embedding;
  if (!progress) return <p className="mt-6 text-sm text-muted">{t.off}</p>;
  const { model, passages, waiting_passages, waiting_documents, failing } = progress;
  const done = Math.max(0, passages - waiting_passages);
  const percent = passages > 0 ? Math.floor((100 * done) / passages) : 100;
  const state = failing ? "failing" : waiting_documents > 0 ? "working" : "current";
  const tone = ({ failing: "danger", working: "neutral", current: "accent" } as const)[state];

  return (
    <Section title={t.title} description={t.hint}>
      <div className="card space-y-3 p-4">
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
          <p className="min-w-0 wrap-anywhere">
            <span className="mr-2 text-sm text-muted">{t.model}</span>
            <span className="font-medium">{model}</span>
          </p>
          <Badge tone={tone}>{t.states[state]}</Badge>
        </div>
        <div
          role="progressbar"
          aria-label={t.title}
          aria-valuenow={percent}
          className="overflow-hidden rounded-full bg-line"
        >
          <div className="h-1.5 bg-accent-ink transition-[width]" style={{ width: `${percent}%` }} />
        </div>
        <p className="text-sm text-muted tabular-nums">
          {t.done(done, passages)}
          {waiting_documents > 0 && ` · ${t.waiting(waiting_documents)}`}
        </p>
        {failing && <Notice tone="danger">{t.failing}</Notice>}
      </div>
    </Section>
  );
}
