import { Library, SearchX } from "lucide-react";
import { useSearchParams } from "react-router";
import { useMessages } from "~/i18n";
import { LinkButton } from "~/ui/button";
import { Page } from "~/ui/page";
import { Empty, PagedList } from "~/ui/states";
import { FILTERS, searchBody } from "./criteria";
import { useHits } from "./data";
import { Hit } from "./hit";
import { messages } from "./messages";
import { Remarks } from "./remarks";
import { SearchForm } from "./search-form";

export default function SearchPage() {
  const t = useMessages(messages);
  const [params] = useSearchParams();
  const criteria = searchBody(params);
  const hits = useHits(criteria);
  const asked = criteria.query || FILTERS.some((name) => params.has(name));
  const empty = asked ? (
    <Empty icon={SearchX} title={t.nothingFound} hint={t.nothingFoundHint} />
  ) : (
    <Empty icon={Library} title={t.nothingYet} hint={t.nothingYetHint}>
      <LinkButton to="/spaces">{t.browse}</LinkButton>
    </Empty>
  );

  return (
    <Page narrow title={t.title} description={t.description}>
      <SearchForm onRepeat={hits.query.refetch} />
      <p role="status" className="sr-only">
        {hits.query.isSuccess && asked && t.found(hits.items.length)}
      </p>
      <Remarks pages={hits.query.data?.pages ?? []} byKeywords={Boolean(criteria.query && criteria.mode)} />
      <PagedList list={hits} empty={empty}>
        {(items) => (
          <section className="in-aria-busy:opacity-60">
            <h2 className="mb-1 text-xs font-medium text-muted">{asked ? t.results : t.recent}</h2>
            <ol className="-mx-3">
              {items.map((hit) => (
                <Hit key={hit.passage_id} hit={hit} />
              ))}
            </ol>
          </section>
        )}
      </PagedList>
    </Page>
  );
}
