import type { Job } from '../../../../workflow/model.ts';
import type { Source } from '../../../../workflow/sources.ts';
import type { Weakness } from '../weakness.ts';

/** A workflow, or what a patch shows of one, before it is parsed. */
interface Unparsed {
  text: string;
  /** What its expressions read, wherever they stand. */
  sources: readonly Source[];
}

export interface Check {
  /** Whether the text names anything that `find` looks for. It is built from the same tables, and spares most files a parse. */
  applies(workflow: Unparsed): boolean;
  find(job: Job): Weakness[];
}

/** Matches where any of the patterns or literals stands, also inside a longer text. */
export function anyOf(...signs: readonly (RegExp | string)[]): RegExp {
  const sources = signs.map((sign) =>
    typeof sign === 'string' ? sign.replace(/\W/g, '\\$&') : sign.source.replace(/^\^|\$$/g, ''),
  );
  return new RegExp(sources.join('|'), 'i');
}
