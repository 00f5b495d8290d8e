// Whether a term is used where it stands, or only spelt there. Each test leaves out only what the analysis gives no taint.
import type { Role } from '../../../../code/catalogue/calls.ts';
import { SECRET_NAME } from '../../../../code/catalogue/secrets.ts';
import { byteClass } from '../../../disguise/view.ts';
import { END, type Ends } from './ends.ts';
import type { Term } from './terms.ts';

const DOT = 0x2e;
const WORD_BYTES = byteClass(/\w/);
const isWordByte = (byte = 0): boolean => WORD_BYTES[byte] === 1;

/** What must follow a name for it to count. */
const FOLLOWED_BY: Partial<Record<Role, RegExp>> = {
  load: /^(?!\s*\(?\s*["'](?!\/)[\w@./:-]+(?<!\/\/.*)["'])\s*[( ]\s*\S/,
  defer: /^\s*\(\s*[\w.]+\((?!\))/,
  buffer: /^\s*\(/,
  global: /^(?:\(\))?\s*(?:\[|\.__dict__|,.*\+|;)/,
  // A block or a plain literal is code like the rest of the file, and its own names are sought.
  evaluate: /^(?! +do\b|\s*\(\s*(["'])[^"'\\$#\n]*\1\s*\))/,
};
const ONE_VARIABLE = /^\s*(?:\??\.(?:get|fetch|setdefault)\s*\(\s*["']|\??\.(?=[A-Z])|[[({]\s*["'`])?(?<=[."'`:])(\w+)/;
const MEMBER = /^(?:\.|::)(?!default\b|promises\b|__|send\b|public_send\b|method\b)(\w+)/;
/** A line that is a comment, up to a place in it. A bracket could open code inside a string. */
const COMMENT = /\n[ \t]*(?:\/\/|#[ #]|\* [A-Z@a-z]+ |\* @)[^\n{]*$/;
const GLOBAL_OBJECT = /(?:window|global\w*|self|builtins_*|Kernel|Bun|cp|process|shell|["']\))\.$/;

/** In these languages two words stand side by side only if one is a keyword. Anything else is prose or a declaration. */
const STRICT = ['javascript', 'python', 'rust'];
const WORD_BEFORE = /(?<![\w-]|\s-)[a-z][\w-]* +[\w.]*$/i;
const KEYWORD_BEFORE =
  /(?:import|from|as|in|is|not|and|or|if|else|elif|while|return|yield|await|with|assert|raise|throw|del|delete|lambda|print|exec|except|case|match|new|typeof|void|of|do|extends|default|use|mut|impl|dyn|move|ref|break) +[\w.]*$/;
const WORD_AFTER = /^ (?!(?:as|from|import|if|else|for|in|is|not|and|or|of|instanceof|satisfies|async)\b)[a-z]{2}/;
/** The key of a setting, and the text that a value is compared with. */
const KEY = /^: (?:true|false|\d)/;
const COMPARED = /[=!]==? ["']$/;
const DEFINES_METHOD = /^\s*:\s*function\b/;

function isSpelt({ word, ends, language }: Term, bytes: Buffer, offset: number): boolean {
  const startsWord = language ? isWordByte(word.charCodeAt(0)) : ends === END.whole && word.charCodeAt(0) === DOT;
  if (startsWord && isWordByte(bytes[offset - 1])) return false;
  const endsWord = (language || ends === END.secrets) && isWordByte(word.charCodeAt(word.length - 1));
  if (endsWord && isWordByte(bytes[offset + word.length])) return false;
  if (language && language !== 'powershell')
    for (let at = 0; at < word.length; at++) if (bytes[offset + at] !== word.charCodeAt(at)) return false;
  return true;
}

function isProse({ word, language = '', isGlobal }: Term, before: string, after: string): boolean {
  if (word[0] !== '/' && COMMENT.test(before)) return true;
  const endsWord = isWordByte(word.charCodeAt(word.length - 1));
  if (language === '') return KEY.test(after) && /\n\s*$/.test(before);
  if (COMPARED.test(before.slice(-12)) && /^["']/.test(after)) return true;
  if (endsWord && /^-[a-z]{3}/.test(after) && /["'/]$/.test(before)) return true;
  if (!STRICT.includes(language)) {
    // Ruby calls without brackets, so one word may be an argument.
    const isSentence = language === 'ruby' ? /^ \w+ \w+ \w/.test(after) : language !== 'powershell';
    return isGlobal === true && isSentence && WORD_AFTER.test(after);
  }
  const line = before.slice(Math.max(before.lastIndexOf('\n') + 1, before.length - 60));
  if (isWordByte(word.charCodeAt(0)) && WORD_BEFORE.test(line) && !KEYWORD_BEFORE.test(line)) return true;
  return (endsWord && WORD_AFTER.test(after)) || (DEFINES_METHOD.test(after) && /[{,]\s*$/.test(before));
}

function endsOfVariable(after: string, all: Ends): Ends {
  const name = ONE_VARIABLE.exec(after)?.[1];
  if (name !== undefined) return SECRET_NAME.test(name) ? END.token : 0;
  // One variable that is read by a name which is itself a value.
  return /^(?:\[|\.get\(|\()\s*[\w.]+\s*[\]),]/.test(after) ? END.token : all;
}

export function endsOfUse(term: Term, bytes: Buffer, offset: number): Ends {
  if (!isSpelt(term, bytes, offset)) return 0;
  const { word, ends, role, isGlobal, needs, precededBy } = term;
  const end = offset + word.length;
  const before = (offset < 100 ? '\n' : '') + bytes.toString('latin1', Math.max(0, offset - 100), offset);
  if (isGlobal && bytes[offset - 1] === DOT && !GLOBAL_OBJECT.test(before)) return 0;
  if (precededBy && !precededBy.test(before)) return 0;
  let after = bytes.toString('latin1', word.endsWith('(') ? end - 1 : end, end + 300);
  if (isProse(term, before, after)) return 0;
  if (needs && !term.isLoose) {
    const member = MEMBER.exec(after);
    if (!member) return ends;
    // `syscall.SIGTERM` is no use of `syscall.Exec`.
    if (member[1]?.toLowerCase() !== needs.toLowerCase()) return 0;
    after = after.slice(member[0].length);
    // A member that is not called here may be called under another name.
    if (role !== 'environment' && role !== 'variable' && role !== 'evaluate') return ends;
  }
  if (!role) return ends;
  if (role === 'environment' || role === 'variable') return endsOfVariable(after, ends);
  return (role === 'load' && !isGlobal) || (FOLLOWED_BY[role]?.test(after) ?? true) ? ends : 0;
}
