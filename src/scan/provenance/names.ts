import { contextOf, type Indicator, indicatorAt, wordSet } from './indicator.ts';

const WORD = /@?[a-z][\w-]*[a-z\d](?:[./][a-z\d][\w-]*){0,4}/gi;
const NAME = String.raw`(@?[a-z][\w./-]{1,100}\w)`;

/** Dependencies as manifests, lock files, workflows and snippets of them write them. */
const DEPENDENCY = new RegExp(
  [
    String.raw`"${NAME}": ?"(?:npm:|[~^]\d|>=? ?\d|\d+\.[\dx]+\.|\*"|latest")`,
    String.raw`(?<![\w./@-])${NAME}(?:\[[\w,]+\])?(?:[=>~]=\d+\.|@[v^~]?\d|@latest)`,
    String.raw`(?:\bgem ["']|<artifactId>|<PackageReference Include="|\buses: |\bimage: |^FROM )${NAME}`,
    String.raw`["'][\w.-]+:${NAME}:\d`,
  ].join('|'),
  'gim',
);
/** In a manifest a name also stands alone, as in a list of requirements, or before a version. */
const LISTED = new RegExp(
  String.raw`(?:^[ \t-]*["']?|[[,] ?["'])${NAME}(?:["'](?=[,\]])|["']?,?\r?$| ?[=:] ?(?:["'^~>=]{1,3}\d|\{ ?version))`,
  'gim',
);
const MANIFEST =
  /(?:^|\/)(?:(?:requirements|constraints)[\w/-]*\.(?:txt|in)|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|Cargo\.toml|environment\.ya?ml|pubspec\.yaml)$/;
const IMPORT = /(?:^|\n)\s*(?:import|from|use) $|\b(?:import|from|require)[ (]["']$/;

/** The word for a package, in the languages that issues are mostly written in. */
const PACKAGE_WORD =
  /\b(?:pa(?:ck|k|qu|cch|cot)\w*|librar|librer|librair|bibliot|dependen|dépendan|dipenden|abhängig|plug-?in|crate\b|gem\b|npm\b|pypi|modul|módul|pustaka|kütüphane|instal)|gói|thư viện|пакет|библиотек|бібліотек|зависимост|包|库|庫|依赖|插件|パッケージ|ライブラリ|依存|패키지|라이브러리|의존|حزم|مكتب|بسته|पैकेज|लाइब्रेरी|แพ็[กค]เกจ|πακέτ|חביל/;
/** A hyphenated word that ends in one of these is an adjective: "third-party library", "built-in module". */
const ADJECTIVE_ENDINGS = wordSet(`party source in on up out off to date known based specific level only side platform
  end time term box step line free friendly safe purpose like wide ready contained hosted related compatible mail`);

const SSH_KEY = /(?<=\b(?:ssh-(?:rsa|dss|ed25519)|ecdsa-sha2-nistp\d{3}) )[\w+/]{24,}/g;
const WALLET = /\b(?:0x[\da-fA-F]{40}|(?:bc|tb|ltc|age)1[a-z\d]{25,87})\b/g;
const FINGERPRINT = /\b[\dA-F]{4}(?: {1,2}[\dA-F]{4}){9}\b/g;
const RANDOM_RUN = /(?<![\w+/=.-])(?=[\w+/-]{0,200}\d)[a-z\d][\w+/-]{14,200}[a-z\d]/gi;
const KEY_WORD =
  /key|token|secret|passw|wallet|fingerprint|gpg|pgp|licen[cs]e|coin|btc\b|donat|clave|chave|\bclé|chiave|schlüssel|sleutel|klucz|anahtar|kunci|khóa|ключ|токен|кошел|密钥|公钥|令牌|钱包|キー|鍵|トークン|키|토큰|مفتاح|कुंजी/;
const ID_LABEL = /(?:id|sha|hash|commit|run|ref)["']?\s?[:=]?\s?["']?$/;

function isNear(words: RegExp, text: string, indicator: Indicator): boolean {
  const { before, after } = contextOf(text, indicator, 48);
  return words.test(before) || words.test(after);
}

/** Unlike a word of a sentence, `fast-yaml`, `@scope/tool` and `yaml2` are made as names are. */
export function isCompound(value: string): boolean {
  return /[\d@/.-]/.test(value) && !ADJECTIVE_ENDINGS.has(value.slice(value.lastIndexOf('-') + 1));
}

export function isHyphenatedName(word: string): boolean {
  return /^[a-z][a-z\d]*(?:-[a-z\d]+)+$/.test(word) && isCompound(word);
}

export function isImported(text: string, { start }: Indicator): boolean {
  return IMPORT.test(text.slice(Math.max(0, start - 12), start));
}

/** Whether the word is all that a code span holds, or is set in bold. */
export function isSetOff(text: string, { start, end }: Indicator): boolean {
  return text[start - 1] === text[end] && (text[end] === '`' || text[end] === '*');
}

/** Whether a plain word stands right beside the word for a package, as in "the library quickcsv". */
export function isCalledPackage(text: string, word: Indicator): boolean {
  const { before, after } = contextOf(text, word, 24);
  return [before.trim().split(' ').at(-1), after.trim().split(' ')[0]].some((neighbour) =>
    PACKAGE_WORD.test(neighbour ?? ''),
  );
}

/** Every word, since any could be a package's name. It is marked where its form and its sentence say so. */
export function* wordsIn(text: string): Iterable<Indicator> {
  for (const { 0: written, index } of text.matchAll(WORD)) {
    const word = indicatorAt('package', written, index, /^@[\w-]+\/[\w.-]+$/.test(written));
    const mayBeName =
      /^[a-z][a-z\d-]+$/.test(written) && (isCompound(word.value) || (text[index - 1] === '`' && isSetOff(text, word)));
    word.isMarked ||= mayBeName && isNear(PACKAGE_WORD, text, word);
    yield word;
  }
}

export function* dependenciesIn(text: string, path = ''): Iterable<Indicator> {
  for (const pattern of MANIFEST.test(path) ? [DEPENDENCY, LISTED] : [DEPENDENCY]) {
    for (const match of text.matchAll(pattern)) {
      const name = match.slice(1).find(Boolean) ?? '';
      yield indicatorAt('package', name, match.index + match[0].indexOf(name));
    }
  }
}

/** Public keys, wallets, and random strings that the text calls a key. Other random strings are ids. */
export function* keysIn(text: string): Iterable<Indicator> {
  for (const pattern of [SSH_KEY, WALLET]) {
    for (const { 0: key, index } of text.matchAll(pattern)) yield indicatorAt('key', key, index);
  }
  for (const { 0: spaced, index } of text.matchAll(FINGERPRINT)) {
    yield { ...indicatorAt('key', spaced, index), value: spaced.replaceAll(' ', '').toLowerCase() };
  }
  for (const { 0: run, index } of text.matchAll(RANDOM_RUN)) {
    const key = indicatorAt('key', run, index);
    const { before } = contextOf(text, key, 16);
    const isRandom = (run.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) > 2;
    const isCalledKey = !ID_LABEL.test(before) && (isRandom ? isNear(KEY_WORD, text, key) : KEY_WORD.test(before));
    if (isRandom || isCalledKey) yield { ...key, isMarked: isCalledKey };
  }
}
