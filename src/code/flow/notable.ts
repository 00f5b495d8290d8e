import { credentialAt, SECRET_NAME } from '../catalogue/secrets.ts';
import { isCatalogued } from './command-line.ts';
import { baseName } from './files.ts';
import type { Machine } from './machine.ts';
import { type Atom, contentsOf, GLANCE, type Value } from './values.ts';

/** A host, what a pipe leads to, a home or system path, a hidden file, or an encoded text. */
const TELLING =
  /:\/\/[^\s/ǁ]+|^\w[\w-]*\.[\w-]+\.[a-z]{2,}|\| *[\w/]+|^[~/]\/?\*?$|(?:^|\/)\.[a-z]\w*$|^\/(?:etc\/(?:cron|sudo|prof)|dev\/tcp)|^[\w+/]{16,}=*$/gi;

/** What in a known text could change what a rule says. Work is repeated only for such texts. */
function featuresOfText(machine: Machine, text: string): string[] {
  machine.budget.spend(text.length);
  const features: string[] = text.match(TELLING) ?? [];
  const blank = text.indexOf(' ');
  if (blank !== -1)
    return text[blank + 1] === '-' && isCatalogued(text.slice(0, blank))
      ? [...features, text.slice(0, blank)]
      : features;
  if (/^[A-Z_]+$/.test(text) && SECRET_NAME.test(text)) return [text];
  if (!/[/_.ǁ]/.test(text)) return features;
  const written = machine.files.get(baseName(text));
  if (written) for (const { kind } of machine.heap.taintsOf(written)) features.push(`file of ${kind}`);
  const credential = credentialAt(text);
  if (credential !== undefined) features.push(credential);
  return features;
}

export const isNotable = (machine: Machine, text: string): boolean => featuresOfText(machine, text).length > 0;

/** What in some arguments could make a call differ from an earlier one. Each feature also says which taints came with it. */
export function featuresOf(machine: Machine, values: Value): string[] {
  const features = new Set<string>();
  let opened = 0;
  const visit = (atom: Atom, depth: number): void => {
    if (typeof atom === 'string') for (const feature of featuresOfText(machine, atom)) features.add(feature);
    else if (atom.closure) features.add(`function at ${atom.closure.expr.start}`);
    else if (depth < 3 && !atom.declares && opened++ < GLANCE)
      for (const held of contentsOf(atom).slice(0, 4 * GLANCE))
        for (const inner of held) visit(inner, depth + (atom.parents ? 2 : 1));
  };
  for (const atom of values) visit(atom, 0);
  const taints = machine.heap.taintsOf(values, 3, GLANCE);
  for (const { kind, name, connection } of taints) {
    features.add(
      connection
        ? `from ${/:\/\/[^/ǁ]*/.exec(connection.addresses[0] ?? '')}`
        : kind === 'token' && /[a-z]/.test(name ?? '')
          ? kind
          : `${kind} ${name?.slice(0, 40)}`,
    );
  }
  const kinds = [...new Set(taints.map(({ kind }) => kind))].sort().join();
  return [...features, ''].map((feature) => `${feature} with ${kinds}`);
}
