import { endOfDay, startOfDay } from "~/i18n/format";

/** A search lives in the page's address, so that it can be shared and gone back to. */
export const FILTERS = ["space", "label", "from", "until", "mine"];

const DAY = /^\d{4}-\d\d-\d\d$/;

export function searchBody(params: URLSearchParams) {
  const day = (name: string, instant: (day: string) => string) => {
    const value = params.get(name) ?? "";
    return DAY.test(value) && Date.parse(value) ? instant(value) : undefined;
  };
  const [, key, value] = params.get("label")?.match(/^(.+?)[=＝](.*)$/) ?? [];
  return {
    query: params.get("q")?.trim() || undefined,
    spaces: params.has("space") ? params.getAll("space") : undefined,
    labels: key ? { [key.trim()]: value?.trim() ?? "" } : undefined,
    modified_after: day("from", startOfDay),
    modified_before: day("until", endOfDay),
    modified_by: params.has("mine") ? "me" : undefined,
    mode: params.get("mode") === "keywords" ? ("keywords" as const) : undefined,
  };
}
