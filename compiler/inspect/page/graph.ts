import type { Entry } from "../../analyze/outline.js";
import { nodesInOrder, scalarsOf } from "../../plan/traverse.js";
import { isWriting, titleOf } from "../probes.js";
import { classOf, Html, markup } from "./html.js";

/** Beyond this, Graphviz can take minutes, and nobody could read the result. */
const MOST_STATEMENTS = 400;

const SHUFFLES = ["GROUP", "JOIN", "CROSS", "ORDER", "DISTINCT", "CUBE", "RANK"];

function roleOf(entry: Entry): string {
  if (isWriting(entry) || entry.operator === "LOAD") return "files";
  return SHUFFLES.includes(entry.operator) ? "shuffle" : "loop";
}

/** From each relation that is used as a value to the statement that uses it. */
function scalarEdges(outline: readonly Entry[]) {
  return nodesInOrder(outline.map(({ node }) => node)).flatMap((node) =>
    scalarsOf(node).flatMap(({ inputs }) => {
      const tail = outline.find((entry) => entry.node === inputs[0]);
      const head = outline.find(({ origin }) => origin.serial === node.origin.serial);
      return tail && head
        ? [{ tail: `${tail.id}`, head: `${head.id}`, attributes: { style: "dashed" } }]
        : [];
    }),
  );
}

/** The statements and the flow of their rows, as SVG. */
export async function graph(
  outline: readonly Entry[],
  captionOf: (entry: Entry) => string,
): Promise<Html> {
  if (outline.length > MOST_STATEMENTS)
    return markup`<p class="remark">The plan is drawn for at most ${MOST_STATEMENTS} statements.</p>`;
  const nodes = outline.map((entry) => ({
    name: `${entry.id}`,
    attributes: {
      label: `${titleOf(entry)}\\n${captionOf(entry)}`,
      class: `${classOf(entry.origin.serial)} ${roleOf(entry)}`,
    },
  }));
  const edges = outline.flatMap(({ id, inputs }) =>
    inputs.map((input) => ({ tail: `${input.id}`, head: `${id}` })),
  );
  const { instance } = await import("@viz-js/viz");
  const svg = (await instance()).renderString(
    {
      strict: true,
      graphAttributes: { bgcolor: "transparent", ranksep: 0.28, nodesep: 0.2 },
      nodeAttributes: {
        shape: "box",
        style: "rounded,filled",
        fontname: "Helvetica",
        fontsize: 10,
        margin: "0.14,0.06",
      },
      edgeAttributes: { arrowsize: 0.6 },
      nodes,
      edges: [...edges, ...scalarEdges(outline)],
    },
    { format: "svg_inline" },
  );
  // Browsers would show a node's name, which is only a number, as its tooltip.
  return new Html(svg.replace(/<title>.*?<\/title>/g, ""));
}
