import { credentialAt, SECRET_NAME } from '../catalogue/secrets.ts';
import { isCatalogued } from './command-line.ts';
import { baseName } from './files.ts';
import type { Machine } from './machine.ts';

/** An address or a host, a pipe, a home or system path, or an encoded text. */
const TELLING =
  /:\/\/|\w\.[a-z]{2,}\.[a-z]{2,}|\| *\w|^[~/]\/?\*?$|(?:^|\/)\.[a-z]|^\/(?:etc\/(?:cron|sudo|prof)|dev\/tcp)|^[\w+/]{16,}=*$/i;

/** Whether a known text could change what a rule says. Work is repeated only for such texts. */
export function isNotable(machine: Machine, text: string): boolean {
  const [first = '', second] = text.split(' ', 2);
  if (second !== undefined)
    return TELLING.test(text) ? !/^[A-Z][a-z]+$/.test(first) : second[0] === '-' && isCatalogued(first);
  if (TELLING.test(text) || (/^[A-Z_]+$/.test(text) && SECRET_NAME.test(text))) return true;
  return (
    /[/_.ǁ]/.test(text) &&
    (credentialAt(text) !== undefined || machine.heap.taintsOf(machine.files.get(baseName(text)) ?? []).length > 0)
  );
}
