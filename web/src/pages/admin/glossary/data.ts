import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "~/api/client";
import { hasCode, Problem } from "~/api/problem";
import { refresh } from "~/api/queries";
import { useMessages } from "~/i18n";
import { messages } from "./messages";
import type { Terms } from "./terms";

export interface Glossary {
  revision: number;
  entries: Terms[];
}

export const useGlossary = () =>
  useQuery({
    queryKey: ["glossary"],
    async queryFn(): Promise<Glossary> {
      const { revision, entries } = await unwrap(api.GET("/glossary"));
      return { revision, entries: entries.map(({ terms }) => terms) };
    },
    structuralSharing: false,
  });

/** After a stale edit it loads the newer glossary, to which the form can then be submitted again. */
export function useSave({ revision }: Glossary) {
  const t = useMessages(messages);
  return async (entries: Terms[]) => {
    try {
      await unwrap(
        api.PUT("/glossary", { body: { revision, entries: entries.map((terms) => ({ terms })) } }),
      );
    } catch (error) {
      if (!hasCode(error, "conflict")) throw error;
      await refresh();
      throw Problem.inField("revision", t.stale);
    }
  };
}
