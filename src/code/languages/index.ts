import { go } from './go.ts';
import { javascript } from './javascript.ts';
import type { Language } from './language.ts';
import { powershell } from './powershell.ts';
import { python } from './python.ts';
import { ruby } from './ruby.ts';
import { rust } from './rust.ts';

/** The languages that have a grammar. Shell has its own reader, and the rest are read by their tokens. */
export const LANGUAGES: readonly Language[] = [javascript, python, go, ruby, rust, powershell];
