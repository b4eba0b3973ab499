import { createHash } from "node:crypto";
import { json } from "node:stream/consumers";
import { startSite } from "./loopback";

const DIMENSIONS = 64;
/** All that the model understands. Any other text is unlike these, and nearly always unlike the rest. */
const MEANINGS: [RegExp, number[]][] = [
  [/holiday|vacation|假/i, [1, 0, 0]],
  [/parking/i, [0, 1, 0]],
  [/commute/i, [0, 0.3, 0.954]],
];

function embed(text: string): number[] {
  const known = MEANINGS.find(([words]) => words.test(text))?.[1];
  const spare = 3 + (createHash("sha256").update(text).digest().readUInt16BE() % (DIMENSIONS - 3));
  return Array.from({ length: DIMENSIONS }, (_, at) => (known ? (known[at] ?? 0) : Number(at === spare)));
}

/** An embedding endpoint as OpenAI's, and a reranking one. They fail on any request that matches `failOn`. */
export async function startModels() {
  const control: { failOn?: RegExp } = {};
  const site = await startSite(() => async (request, response) => {
    const body = (await json(request)) as { input?: string[]; documents?: string[] };
    if (control.failOn?.test(JSON.stringify(body))) return response.writeHead(503).end();
    const reply = {
      data: body.input?.map((text, index) => ({ index, embedding: embed(text) })),
      results: body.documents?.map((_, index) => ({ index, relevance_score: 0.5 })),
    };
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(reply));
  });
  const settings = {
    LANTAI_EMBEDDING_URL: `${site.url}/v1`,
    LANTAI_EMBEDDING_MODEL: "tiny-embedder",
    LANTAI_RERANKER_URL: `${site.url}/v1`,
    LANTAI_RERANKER_MODEL: "tiny-reranker",
  };
  return Object.assign(control, site, { settings });
}
