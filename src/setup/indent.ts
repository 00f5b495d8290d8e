interface Level {
  /** A column of the template, and the one that it moves to. */
  from: number;
  to: number;
}

const STARTS_BLOCK_SCALAR = /: [|>]-?(?: #.*)?$/;

/**
 * One of our YAML templates, which are in block style and indented by two, with another width. It is laid out as Prettier
 * does: what follows "- " stays two columns in, and the lines of a block scalar move together.
 */
export function reindented(yaml: string, width: number): string {
  const levels: Level[] = [{ from: 0, to: 0 }];
  let scalar: Level | undefined;
  const moved = (line: string): string => {
    const text = line.trimStart();
    const column = line.length - text.length;
    if (text === '') return line;
    if (scalar && column >= scalar.from) return ' '.repeat(column - scalar.from + scalar.to) + text;
    while ((levels.at(-1)?.from ?? 0) > column) levels.pop();
    const parent = levels.at(-1) as Level;
    const to = parent.from === column ? parent.to : parent.to + width;
    const inside = text.startsWith('- ') ? 2 : 0;
    levels.push({ from: column, to }, { from: column + inside, to: to + inside });
    const startsScalar = !text.startsWith('#') && STARTS_BLOCK_SCALAR.test(text);
    scalar = startsScalar ? { from: column + inside + 2, to: to + inside + width } : undefined;
    return ' '.repeat(to) + text;
  };
  return width === 2 ? yaml : yaml.split('\n').map(moved).join('\n');
}
