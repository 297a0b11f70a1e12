// The page's style and its one script.

export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#eef0f4, #0f1218); --pane: light-dark(#fff, #181c25);
  --text: light-dark(#1d2430, #dce1ea); --quiet: light-dark(#667085, #8d97a9);
  --rule: light-dark(#dde1e8, #2b3240); --accent: light-dark(#c2256e, #f47fb4);
  --lit: light-dark(#fff3c4, #3a3420); --lit-edge: #e0a400;
  --files: light-dark(#dff3ea, #17342b); --shuffle: light-dark(#e6e9ff, #252a4d);
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
* { box-sizing: border-box; }
body {
  margin: 0; padding: 12px; height: 100vh; display: grid; gap: 10px;
  grid-template: "head head head" auto "script module plan" minmax(0, 1fr)
    "relations module plan" minmax(0, 1fr) / minmax(0, 1fr) minmax(0, 1fr) fit-content(30%);
  background: var(--page); color: var(--text); font: 13px/1.45 system-ui, sans-serif;
}
@media (max-width: 900px) {
  body { height: auto; grid-template: "head" auto "script" 40vh "module" 50vh "plan" 50vh "relations" 60vh / 100%; }
}
header { grid-area: head; display: flex; flex-wrap: wrap; gap: 0 14px; align-items: baseline; }
header p { margin: 0; color: var(--quiet); }
h1 { margin: 0 0 0 4px; font-size: 18px; }
h1 span { color: var(--accent); }
#script { grid-area: script; } #module { grid-area: module; }
#plan { grid-area: plan; } #relations { grid-area: relations; }
section {
  display: flex; flex-direction: column; overflow: hidden;
  background: var(--pane); border: 1px solid var(--rule); border-radius: 8px;
}
h2 {
  margin: 0; padding: 7px 12px; border-bottom: 1px solid var(--rule);
  color: var(--quiet); font-size: 11px; letter-spacing: 0.06em; text-transform: uppercase;
}
.pane { flex: 1; overflow: auto; }
.pane > h3 { padding: 8px 12px 0; }
.code { margin: 0; padding: 6px 0; list-style: none; counter-reset: line; font: 12px/1.6 var(--mono); }
.code li { padding: 0 8px 0 calc(44px + 2ch); text-indent: -2ch; white-space: pre-wrap; overflow-wrap: anywhere; position: relative; min-height: 1.6em; }
.code li::before {
  content: counter(line); counter-increment: line;
  position: absolute; left: 0; width: 34px; text-align: right; color: var(--quiet); opacity: 0.7;
}
.comment { color: var(--quiet); font-style: italic; }
.string { color: light-dark(#0b7a4b, #7fd6a4); }
.keyword { color: var(--accent); }
.call { color: light-dark(#2f54c9, #8fb0ff); }
.number { color: light-dark(#a85400, #f2b26b); }
li.lit, article.lit { background: var(--lit); box-shadow: inset 3px 0 var(--lit-edge); }
article { padding: 9px 12px; border-bottom: 1px solid var(--rule); outline: none; }
h3 { display: flex; gap: 10px; align-items: baseline; margin: 0; font: 600 13px var(--mono); }
h3 b { margin-left: auto; color: var(--accent); }
small { color: var(--quiet); font: 400 11px var(--mono); }
.remark, .failure { margin: 3px 0 0; color: var(--quiet); }
.pane > .remark { padding: 8px 12px; }
.failure { color: light-dark(#b42318, #ff9b8f); }
.rows { margin-top: 6px; overflow-x: auto; }
table { border-collapse: collapse; font: 12px var(--mono); }
th, td { padding: 2px 9px; border: 1px solid var(--rule); text-align: left; vertical-align: top; }
td { white-space: pre; }
th small { display: block; }
.null { color: var(--quiet); font-style: italic; }
svg { display: block; margin: auto; padding: 10px; box-sizing: content-box; }
svg text { fill: var(--text); cursor: default; }
svg text + text { fill: var(--quiet); }
.node path { fill: var(--pane); stroke: var(--quiet); stroke-width: 0.6; }
.node.files path { fill: var(--files); }
.node.shuffle path { fill: var(--shuffle); }
.node.lit path { fill: var(--lit); stroke: var(--lit-edge); stroke-width: 1.6; }
.edge path { stroke: var(--quiet); }
.edge polygon { fill: var(--quiet); stroke: var(--quiet); }
`;

/** Lights up all that belongs to the statement under the pointer, and shows it in the other panes. */
export const SCRIPT = `
let current = "";
function light({ target }) {
  const names = [...(target.closest("li, article, .node")?.classList ?? [])];
  const selector = names.filter((name) => /^s\\d+$/.test(name)).map((name) => "." + name).join();
  if (!selector || selector === current) return;
  current = selector;
  for (const element of document.querySelectorAll(".lit")) element.classList.remove("lit");
  for (const element of document.querySelectorAll(selector)) element.classList.add("lit");
  for (const pane of document.querySelectorAll(".pane")) {
    const first = pane.contains(target) ? null : pane.querySelector(".lit");
    if (!first) continue;
    const [inner, outer] = [first.getBoundingClientRect(), pane.getBoundingClientRect()];
    const isHidden = inner.top < outer.top || inner.bottom > outer.bottom - 60;
    pane.scrollBy({
      top: isHidden ? inner.top - outer.top - outer.height / 6 : 0,
      left: inner.left < outer.left || inner.right > outer.right ? inner.left - outer.left : 0,
    });
  }
}
addEventListener("mouseover", light);
addEventListener("focusin", light);
`;
