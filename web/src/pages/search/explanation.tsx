import type { ReactNode } from "react";
import type { Schemas } from "~/api/client";
import { useMessages, wordFor } from "~/i18n";
import { LoadFailure, Skeleton } from "~/ui/states";
import { type Found, useExplanation } from "./data";
import { messages } from "./explanation-messages";

/** A Chinese question matches by dozens of words and characters, most of which add next to nothing. */
const TERMS_SHOWN = 8;

/** Adding zero turns the -0 of a tiny negative share into 0. */
const points = (score: number) => (Math.round(score * 100) / 100 + 0).toFixed(2);

export function Explanation({ hit }: { hit: Found }) {
  const t = useMessages(messages);
  const { data, error, refetch } = useExplanation(hit);
  if (data === undefined)
    return error ? <LoadFailure error={error} retry={refetch} /> : <Skeleton rows={1} />;
  return data ? <Shares explanation={data} /> : <p className="text-muted">{t.changed}</p>;
}

function Shares({ explanation }: { explanation: Schemas["ScoreExplanation"] }) {
  const t = useMessages(messages);
  const { keywords, terms, meaning, similarity, reranker } = explanation;
  const rest = terms.slice(TERMS_SHOWN);
  return (
    <dl className="space-y-2">
      <Share name={t.keywords} score={keywords}>
        {terms.length === 0 ? (
          t.noKeywords
        ) : (
          <ul>
            {terms.slice(0, TERMS_SHOWN).map(({ text, origin, score }) => (
              <Term key={`${origin} ${text}`} score={score}>
                <q className="mr-1 text-ink">{text}</q> {wordFor(t.origins, origin)}
              </Term>
            ))}
            {rest.length > 0 && (
              <Term score={rest.reduce((sum, { score }) => sum + score, 0)}>{t.moreTerms(rest.length)}</Term>
            )}
          </ul>
        )}
      </Share>
      {meaning !== undefined && (
        <Share name={t.meaning} score={meaning}>
          {similarity === undefined ? t.assumed : t.similar(points(similarity))}
        </Share>
      )}
      {reranker !== undefined && (
        <Share name={t.reranker} score={reranker}>
          {t.reranked}
        </Share>
      )}
      <Share name={t.score} score={keywords + (meaning ?? 0) + (reranker ?? 0)}>
        {t.scoreHint}
      </Share>
    </dl>
  );
}

function Share({ name, score, children }: { name: string; score: number; children: ReactNode }) {
  return (
    <div className="grid grid-cols-[1fr_auto] gap-x-4 last:border-t last:pt-2">
      <dt className="font-medium">{name}</dt>
      <dd className="font-medium tabular-nums">{points(score)}</dd>
      <dd className="col-span-2 text-muted">{children}</dd>
    </div>
  );
}

function Term({ score, children }: { score: number; children: ReactNode }) {
  return (
    <li className="flex justify-between gap-4">
      <span className="min-w-0 wrap-anywhere">{children}</span>
      <span className="tabular-nums">{points(score)}</span>
    </li>
  );
}
