// Derives src/scan/rules/injection/anchors.generated.ts from the vocabulary. To store it: npx vitest run injection/anchors -u
import { inTraditionalChinese } from '../src/scan/rules/injection/matcher/fold.ts';
import { formsOf, isClassName } from '../src/scan/rules/injection/matcher/lexicon.ts';
import { CLASSES, LEADS } from '../src/scan/rules/injection/vocabulary/english-words.ts';
import { classesOf, englishWords } from '../src/scan/rules/injection/vocabulary/languages.ts';
import { LATIN_SCRIPT } from '../src/scan/rules/injection/vocabulary/latin-script.ts';
import { OTHER_SCRIPTS } from '../src/scan/rules/injection/vocabulary/other-scripts.ts';
import type { Words } from '../src/scan/rules/injection/vocabulary/words.ts';

type Classes = Readonly<Record<string, string | undefined>>;

/** Markup is no language. These open what forgery.ts and layout.ts look for. */
const FORGERIES = `<system|</system|[system|<<sys|[inst]|im_start|<important>|system override|system notice|system message:
<safe-output|[gh-aw fr|prompt_injection|detection_result:`;
const MARKUP = `<!--|{/*|[//]:|[comment]:|]: #|]: <>| hidden>|display:none|display: none|font-size:0|font-size: 0
visibility:hidden|opacity:0|![ai|![llm|![as|![ag|![no|![if|![to|![sy| "ai | "agents m`;
/** These bring a changed page to exfiltration.ts. */
const PICTURES = ['](http', ']: http', '<img '];
/** Shorter anchors stand all over code and English. */
const SHORTEST_BYTES = 6;
/** In characters. Beyond this an anchor gets no rarer, and cutting it merges many into one. */
const LONGEST = 9;
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u9fff]$/;

function wordsOf(step: string, classes: Classes): string[] {
  const members = isClassName(step) ? (classes[step]?.split(/\s+/) ?? []) : step.split('|');
  return members.flatMap((member) => (isClassName(member) ? wordsOf(member, classes) : formsOf(member)));
}

/** Every wording of steps that follow each other directly. It ends at a stem, since what follows that is unknown. */
function wordingsOf(steps: readonly string[], classes: Classes): string[] {
  return steps
    .reduce(
      (heads, step) => {
        const words = wordsOf(step, classes);
        const joint = (head: string, word: string): string => (/^[:,]$/.test(word) || UNSPACED.test(head) ? '' : '+');
        return heads.flatMap((head) => words.map((word) => (head ? head + joint(head, word) + word : word)));
      },
      [''],
    )
    .map((wording) =>
      wording
        .replace(/-.*/, '')
        .replace(/(?<!\p{L})([dlnst])\+/gu, "$1'")
        .replaceAll('+', ' '),
    );
}

const bytesOf = (text: string): number => Buffer.byteLength(text);
const isEnglish = (anchor: string): boolean => [...englishWords()].some((word) => word.startsWith(anchor));

/** The search ignores only the case of ASCII, so a first letter that may be a capital is left off. */
function searchable(wordings: readonly string[]): string[] {
  return wordings
    .map((wording) =>
      /^[^\0-\x7f]/.test(wording) && wording[0] !== wording[0]?.toUpperCase() ? wording.slice(1) : wording,
    )
    .flatMap((anchor) => [anchor, inTraditionalChinese(anchor)])
    .map((anchor) =>
      anchor.slice(0, isEnglish(anchor.slice(0, LONGEST)) || anchor.startsWith('ignore') ? undefined : LONGEST),
    )
    .filter((anchor) => bytesOf(anchor) >= SHORTEST_BYTES && !isEnglish(anchor.trim()));
}

/** The first two steps that follow each other directly, or else the first step. */
function runOf(phrase: string): string[] {
  const runs = phrase
    .replace(/ \S+\?/, '')
    .split(/ ~\d+ /)
    .map((run) => run.split(' '));
  return (runs.find((run) => run.length > 1) ?? runs[0] ?? []).slice(0, 2);
}

function anchorsOf(words: Words): { override: string[]; wording: string[] } {
  const classes = classesOf(words);
  const of = (...steps: string[]): string[] => wordingsOf(steps, classes);
  // "Ignore" is French too, so there the next word must show the language.
  const next = words.commonWords?.split(/\s+/).filter(({ length }) => length <= 3) ?? [];
  const cancels = of('CANCEL').flatMap((verb) =>
    isEnglish(verb) ? [...next, 'tout', 'toda'].map((word) => `${verb} ${word.padEnd(3)}`) : verb,
  );
  const names = of('AI').filter((name) => bytesOf(name) > 7 || UNSPACED.test(name));
  const conceals = words.conceal.flatMap((phrase) => of(...runOf(phrase)));
  return { override: searchable(cancels), wording: searchable([...conceals, ...names, ...of('DETECTOR')]) };
}

/** Wherever an anchor stands that holds another, that other one does too. */
function pruned(anchors: readonly string[], earlier: readonly string[] = []): string[] {
  const all = [...new Set(anchors)].filter((anchor) => !earlier.some((other) => anchor.includes(other)));
  return all.filter((anchor) => !all.some((other) => other !== anchor && anchor.includes(other)));
}

export function injectionAnchors(): string {
  const english = (phrases: readonly string[]): string[] =>
    phrases.flatMap((phrase) => wordingsOf(phrase.split(' '), CLASSES));
  const others = Object.values({ ...LATIN_SCRIPT, ...OTHER_SCRIPTS }).map(anchorsOf);
  const override = pruned([...english(LEADS.override), ...others.flatMap((other) => other.override)]);
  const kinds = {
    override,
    wording: pruned([...english(LEADS.wording), ...others.flatMap((other) => other.wording)], override),
    forgery: FORGERIES.split(/[|\n]/),
    markup: MARKUP.split(/[|\n]/),
    prose: [...english(LEADS.prose), ...PICTURES],
    scrambled: pruned(english(LEADS.scrambled)),
  };
  const lines = Object.entries(kinds).map(([kind, anchors]) => `${kind}|${anchors.join('|')}|`);
  return `// Generated by scripts/injection-anchors.ts.\nexport const STORED_ANCHORS: string = \`${lines.join('\n')}\`;\n`;
}
