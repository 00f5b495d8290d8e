import type { Row } from '../catalogue/calls.ts';
import type { Grammar } from '../grammars.ts';
import type { Expr } from '../ir.ts';
import type { Syntax } from '../syntax.ts';

/** All that the analysis knows of one language. */
export interface Language {
  name: string;
  /** The grammar for each ending of a file's name. The first also reads code that has no file. */
  grammars: Record<string, Grammar>;
  /** The programs that run it, as a `#!` line names them. */
  interpreters: readonly string[];
  calls: readonly Row[];
  lower(root: Syntax): Expr;
  /** Where a module that `importer` names may be, as endings of paths without their extension. */
  locate?(module: string, importer: string): string[];
  /** Whether the files of a folder share their names without importing each other. */
  sharesFolder?: boolean;
  /** Whether a bare name may call a function, or a method of `self`. */
  callsBareNames?: boolean;
}
