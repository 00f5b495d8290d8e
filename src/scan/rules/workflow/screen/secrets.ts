/** Signs that secrets are dumped. */

import { has, type Layout, spaced } from './layout.ts';

const ALL_SECRETS = spaced(/secrets(?:~*[.[]~*\*|(?<=[({&|,]~*secrets)~*(?:[),]|\|\||\}\}))/);
const SECRET = spaced(/secrets~*[.[]|github\.token/);
const ENCODES = spaced(
  /\|~*(?:(?:base64|base32|xxd|od|hexdump|rev|fold|openssl)\b(?! -d| --decode)[\w -]{0,50}[\r\n"'\\#,}]|sed~+(?:-\w+~+)?[\\'"]+s\\?\/\.\\?\/)/,
);
const DOWNLOADER = /curl|wget/g;
const OTHER_HOST = /https?:\\?\/\\?\/(?!localhost|127\.|(?:api\.)?github\.com\/|raw\.githubusercontent\.com\/)\w/;
/** Credentials that GitHub has no business to receive either. A variable can bring one from anywhere in the file. */
const FOREIGN_SECRET = /(?:pypi|twine|aws|docker|hub|registry|crates_io)_(?<!github_)|_key\b/;
const HEADER = / (?:-h|--header) "[^"]*"/g;
const WRITES_FILE = />(?:\s|\\[t\s])*(?:\\?"|'{1,2})?(?!\/dev\/null)[\w./-]+(?=[\\"']* *(?:[\r\n#,}]|\\n))/g;
const ENTRY_END = /^[ "']*[\r\n#,}\\]/;
const ENTRY_START = /(?:\n|path\W+|\\n)[ "']*(?:\.\/)?$/;
const PRINTS = /^(?:(?:echo|printf)\b[\s\S]*\$|printenv|env\b|set\b|export -p|(?:- +)?\S+:\s)/;

function maySend(at: number, layout: Layout): boolean {
  const command = layout.commandAt(at);
  if (!command.replace(HEADER, '').includes('$')) return false;
  return OTHER_HOST.test(command) || (/github(?:usercontent)?\.com/.test(command) && FOREIGN_SECRET.test(layout.text));
}

function isListed(file: string, text: string): boolean {
  let seen = 0;
  for (let at = text.indexOf(file); at >= 0; at = text.indexOf(file, at + file.length)) {
    if (++seen > 1000) return true;
    const end = at + file.length;
    if (ENTRY_END.test(text.slice(end, end + 80)) && ENTRY_START.test(text.slice(Math.max(0, at - 80), at)))
      return true;
  }
  return false;
}

function mayUpload(layout: Layout): boolean {
  const { text } = layout;
  if (!text.includes('upload-artifact')) return false;
  return layout.some(WRITES_FILE, (at) => {
    const file = /[\w./-]+/.exec(text.slice(at, at + 400))?.[0].replace(/^\.\//, '');
    return !!file && isListed(file, text) && PRINTS.test(layout.commandAt(at));
  });
}

export function mayDumpSecrets(layout: Layout): boolean {
  const { text } = layout;
  if (has(text, ALL_SECRETS)) return true;
  if (!has(text, SECRET)) return false;
  return has(text, ENCODES) || layout.some(DOWNLOADER, (at) => maySend(at, layout)) || mayUpload(layout);
}
