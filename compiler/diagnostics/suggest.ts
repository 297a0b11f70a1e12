import { distance } from "fastest-levenshtein";

const sortedLetters = (word: string) => [...word].sort().join("");

/** The candidate that a misspelled name most likely stands for, if any is close. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = name.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.floor(wanted.length / 3)) + 1;
  for (const candidate of candidates) {
    const folded = candidate.toLowerCase();
    let edits = distance(wanted, folded);
    // Two swapped letters are one slip.
    if (edits === 2 && sortedLetters(wanted) === sortedLetters(folded)) edits = 1;
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best;
}
