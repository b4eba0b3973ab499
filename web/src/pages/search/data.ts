import { useQuery } from "@tanstack/react-query";
import { api, type Schemas, unwrap } from "~/api/client";
import { usePaged } from "~/api/queries";
import type { searchBody } from "./criteria";

type Criteria = ReturnType<typeof searchBody>;

/** A hit, with the request for its page of results and the time of the reply. */
export type Found = Schemas["Hit"] & {
  page: { body: Criteria & { limit: number; cursor?: string }; at: number };
};

export const useHits = (criteria: Criteria) =>
  usePaged(
    ["search", criteria],
    async (cursor, signal) => {
      const body = { ...criteria, highlight: true, limit: criteria.query ? 20 : 10, cursor };
      const { results, ...rest } = await unwrap(api.POST("/search", { body, signal }));
      const page = { body, at: Date.now() };
      return { ...rest, items: results.map((hit): Found => ({ ...hit, page })) };
    },
    { keepPrevious: true },
  );

/**
 * Few people ask why, so explanations are fetched by searching again, once for a whole page of hits.
 * `null` if the hit is no longer on that page.
 */
export const useExplanation = ({ id, page }: Found) =>
  useQuery({
    queryKey: ["explanations", page],
    queryFn: () => unwrap(api.POST("/search", { body: { ...page.body, explain: true } })),
    select: ({ results }) => results.find((hit) => hit.id === id)?.explanation ?? null,
    staleTime: Number.POSITIVE_INFINITY,
  });
