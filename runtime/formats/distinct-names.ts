/** For a format whose readers find fields by name: a repeated `x` becomes `x_2`, or the next that is free. */
export function distinctNames(names: readonly string[]): string[] {
  const [given, taken] = [new Set(names), new Set<string>()];
  return names.map((name) => {
    let free = name;
    for (let n = 2; taken.has(free) || (free !== name && given.has(free)); n++)
      free = `${name}_${n}`;
    taken.add(free);
    return free;
  });
}
