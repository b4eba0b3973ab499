import { keepPreviousData, QueryClient, type QueryKey, useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { Problem } from "./problem";

/** A page's reads compete for the calls that a rate limit frees one by one, so they try for longer. */
function retriesAfter(error: unknown): number {
  if (!(error instanceof Problem)) return 0;
  if (error.status === 429) return 10;
  return error.status >= 500 ? 2 : 0;
}

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // Every read is an audit event, so nothing is read again merely because a window came forward.
      refetchOnWindowFocus: false,
      networkMode: "always",
      retry: (failures, error) => failures < retriesAfter(error),
      retryDelay: (_, error) => ((error instanceof Problem && error.retryAfterSeconds) || 1) * 1000,
    },
    mutations: { networkMode: "always" },
  },
});

/** Reads again what is on screen. Any change may alter any list, since it may alter rights. */
export const refresh = () => queryClient.invalidateQueries();

export interface PageOf<T> {
  items: T[];
  next_cursor?: string | null;
}

interface PagedOptions<T> {
  enabled?: boolean;
  /** Keeps the rows on screen while a new filter's load. */
  keepPrevious?: boolean;
  /** Reads again every two seconds while this holds. */
  pollWhile?: (items: T[]) => boolean;
}

/** A list that the server gives in pages. Show it with `<PagedList>`. */
export function usePaged<T, Beside = unknown>(
  queryKey: QueryKey,
  load: (cursor: string | undefined, signal: AbortSignal) => Promise<PageOf<T> & Beside>,
  { enabled, keepPrevious, pollWhile }: PagedOptions<T> = {},
) {
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam, signal }) => load(pageParam, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor ?? undefined,
    enabled,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    refetchInterval: ({ state }) =>
      state.status === "success" && state.data?.pages.some((page) => pollWhile?.(page.items)) ? 2000 : false,
  });
  const items = useMemo(() => query.data?.pages.flatMap((page) => page.items) ?? [], [query.data]);
  return { query, items };
}

export type Paged<T> = ReturnType<typeof usePaged<T>>;

/** Events have no id, so each gets a key from its place. */
export function keyedByPlace<Item>(page: { items: Item[]; next_cursor?: string }, cursor?: string) {
  return { ...page, items: page.items.map((item, place) => ({ ...item, key: `${cursor}/${place}` })) };
}
