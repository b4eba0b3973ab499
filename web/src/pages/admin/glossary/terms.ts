/** Names for one thing. */
export type Terms = string[];

/** The server's limits, checked here too so that a fault is told by line and in the reader's language. */
export const LIMITS = { entries: 10_000, terms: 20, characters: 100 };

const SEPARATOR = /[,，、;；\t\n]/;
/** As in CSV, quotation marks keep a separator inside a term. */
const TERM = /[^\S\t\n]*"((?:[^"]|"")*)"[^\S\t\n]*(?=[,，、;；\t\n]|$)|[^,，、;；\t\n]+/g;

export function parseTerms(text: string): Terms {
  const terms = [...text.matchAll(TERM)].map(([plain, quoted]) => quoted?.replaceAll('""', '"') ?? plain);
  return [...new Set(terms.map((term) => term.trim().replace(/\s+/g, " ")).filter(Boolean))];
}

export function formatTerms(terms: Terms): string {
  const quoted = (term: string) => `"${term.replaceAll('"', '""')}"`;
  return terms.map((term) => (SEPARATOR.test(term) || term.startsWith('"') ? quoted(term) : term)).join(", ");
}

/** An entry for each line that holds anything. */
export function parseLines(text: string) {
  const lines = text.split(/\r\n?|\n/).map((line, place) => ({ line: place + 1, terms: parseTerms(line) }));
  return lines.filter(({ terms }) => terms.length > 0);
}

export function faultOf(terms: Terms) {
  if (terms.length < 2) return "tooFew";
  if (terms.length > LIMITS.terms) return "tooMany";
  if (terms.some((term) => [...term].length > LIMITS.characters)) return "tooLong";
  if (terms.some((term) => !/[\p{L}\p{N}]/u.test(term))) return "wordless";
}

/** Entries have no id, so one is known by its terms, in any order. */
export const identity = (terms: Terms) => terms.toSorted().join("\n");

export const folded = (text: string) => text.normalize("NFKC").toLowerCase();
