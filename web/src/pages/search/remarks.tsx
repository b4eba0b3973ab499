import { useSearchParams } from "react-router";
import type { Schemas } from "~/api/client";
import { useMessages } from "~/i18n";
import { LinkButton } from "~/ui/button";
import { Notice } from "~/ui/notice";
import { messages } from "./messages";

type Reply = Pick<Schemas["SearchResult"], "corrections" | "warnings">;

/** What the server says about a search, on any of its pages. */
export function Remarks({ pages, byKeywords }: { pages: Reply[]; byKeywords: boolean }) {
  const t = useMessages(messages);
  const [params] = useSearchParams();
  const corrections = pages[0]?.corrections ?? [];
  const warnings = new Map(
    pages.flatMap((page) => page.warnings ?? []).map(({ code, message }) => [code, message]),
  );

  function inMode(mode: "keywords" | undefined, label: string) {
    const next = new URLSearchParams(params);
    if (mode) next.set("mode", mode);
    else next.delete("mode");
    next.sort();
    return (
      <LinkButton small to={`?${next}`}>
        {label}
      </LinkButton>
    );
  }

  return (
    <div aria-live="polite" className="space-y-2 not-empty:-mt-4 not-empty:mb-5">
      {corrections.length > 0 && (
        <p className="text-soft wrap-anywhere">
          {corrections.map(({ typed, searched }) => t.corrected(typed, searched)).join(" ")}
        </p>
      )}
      {byKeywords && <Notice action={inMode(undefined, t.bestMatches)}>{t.byKeywords}</Notice>}
      {[...warnings].map(([code, message]) => (
        <Notice
          key={code}
          tone={code === "keywords_only" || code === "not_reranked" ? "warning" : "neutral"}
          action={code === "no_close_match" && inMode("keywords", t.everyKeywordMatch)}
        >
          {t.warnings[code] ?? message}
        </Notice>
      ))}
    </div>
  );
}
