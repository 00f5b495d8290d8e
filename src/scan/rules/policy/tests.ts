// Tests that are deleted, skipped or emptied.
import type { FileChange } from '../../../git/change.ts';
import { counted } from '../../../text/words.ts';
import { isCodeFile, languageOf } from '../patch/file-kind.ts';
import type { Audit, PolicyMatch } from './audit.ts';
import { anyOf, type Edit, editOf, gained, type Line, matching } from './lines.ts';
import { POLICY } from './rules.ts';

const TEST_FOLDER = /(?:^|\/)(?:[\w.-]*[._-])?(?:tests?|__tests__|specs?|e2e)\//i;
const TEST_NAME =
  /(?:^|\/)(?:test[_-][^/]+|[^/]*(?:[._-](?:tests?|spec|cy)|[a-z](?:Tests?|Spec|IT))|tests?)\.\w+$|\.bats$/;
const TEST_DATA = /(?:^|\/)_*(?:fixtures?|testdata|snapshots|mocks|node_modules|vendor)_*\//i;

const DECLARES_TEST = anyOf(
  /^(?:[xf]?it|x?test|specify|scenario|Deno\.test|t\.Run|@test)(?:\.(?:each|only|skip\w*|todo|concurrent|serial|fails|fixme))*(?:\s*\(|\s+["'`])/,
  /^(?:async |public |pub )*(?:(?:def|func|function) test|func (?:\(.{1,60}?\) )?Test)/,
  /^(?:#\[(?:\w+::)?(?:rs)?test\b|@(?:Parameterized)?Test\b|\[<?(?:Fact|Theory|Test|TestMethod)\b|TEST(?:_F|_P|_CASE)?\()/,
);
const SKIPS = anyOf(
  /\b(?:it|test|describe|context|suite|this|t)\.(?:skip|skipIf|todo|fixme|fails|failing)\b|^x(?:it|test|describe|context)\b/,
  /\bpytest\.(?:mark\.)?(?:skip|skipif|xfail)\b|^@(?:unittest\.)?(?:skip\w*|expectedFailure)\b|\.skipTest\(/,
  /\b[tb]\.Skip(?:f|Now)?\(|^#\[ignore\b|^@(?:Disabled|Ignore)\b|\[<?Ignore\b|\(Skip\s*=|\bskip: true|markTestSkipped\(/,
  /^(?:skip|pending)(?:$|\s+["']|\(["'])|\bDISABLED_\w|GTEST_SKIP|XCTSkip/,
);
/** Running one test alone skips all the others. */
const FOCUSES = /^(?:it|test|describe|context)\.only\b|^f(?:it|describe)\s*\(/;
const ASSERTS =
  /^(?:await |self\.)?assert\b|\b(?:assert|expect|verify)\w*!?\s*[.(]|\.should\b|\brequire\.\w|\bt\.(?:Error|Fatal|is|ok|\w*[eE]qual)|\braises\b/i;
const ASSERTS_NOTHING = /^(?:self\.)?assert\w*!?[ (]\s*(?:true|1)\s*\)?;?$|^expect\((true|1)\)\.\w+\(\1?\);?$/i;
const RETURNS = /^return;?$/;

function isTestFile(path: string): boolean {
  const isProgram = isCodeFile(path) && languageOf(path) !== 'commands';
  return isProgram && (TEST_NAME.test(path) || TEST_FOLDER.test(path)) && !TEST_DATA.test(path);
}

const assertionsIn = (lines: readonly Line[]): Line[] =>
  matching(lines, ASSERTS).filter(({ text }) => !ASSERTS_NOTHING.test(text) && !DECLARES_TEST.test(text));

/** A new test that skips itself on some platform takes nothing away. */
function skipOfOldTest(edit: Edit): Line | undefined {
  if (!gained(edit, SKIPS)) return undefined;
  const { lines } = edit;
  const fresh = new Set(edit.added);
  for (let start = 0, end = 0; start < lines.length; start = ++end) {
    while (end < lines.length && lines[end]?.mark !== ' ') end++;
    const block = lines.slice(start, end);
    const tests = (mark: string): number => matching(block, DECLARES_TEST).filter((test) => test.mark === mark).length;
    const skip = matching(block, SKIPS).find((line) => fresh.has(line));
    if (skip && tests('+') <= tests('-')) return skip;
  }
  return undefined;
}

function earlyReturn({ lines }: Edit): Line | undefined {
  return lines.find(({ mark, text }, at) => {
    const previous = lines[at - 1];
    return mark === '+' && RETURNS.test(text) && previous?.mark === ' ' && DECLARES_TEST.test(previous.text);
  });
}

/** What the whole change does to one file. */
interface Tally {
  commit: string | undefined;
  isNew: boolean;
  isGone: boolean;
  lostTests: Line[];
  newTests: number;
  lostAssertions: Line[];
  newAssertions: number;
  disabled?: Line | undefined;
}

export class TestAudit implements Audit {
  readonly #files = new Map<string, Tally>();
  /** How often each declaration and assertion is added anywhere, which tells a move from a loss. */
  readonly #arrivals = new Map<string, number>();

  see(change: FileChange): void {
    const { path, oldPath = path, commit, status } = change;
    // Rust keeps unit tests in the files that they test.
    if (!isTestFile(oldPath) && !isTestFile(path) && !path.endsWith('.rs')) return;
    const edit = editOf(change);
    const isNew = status === 'added' && oldPath === path;
    const empty = { commit, isNew, isGone: false, lostTests: [], newTests: 0, lostAssertions: [], newAssertions: 0 };
    const tally: Tally = this.#files.get(oldPath) ?? empty;
    this.#files.delete(oldPath);
    this.#files.set(path, tally);
    const isUnfound = TEST_NAME.test(oldPath) ? !TEST_NAME.test(path) : isTestFile(oldPath) && !isTestFile(path);
    // A patch may leave out the lines of a file that it deletes.
    tally.isGone = isUnfound || (status === 'deleted' && TEST_NAME.test(path) && edit.lines.length === 0);
    const [tests, assertions] = [matching(edit.added, DECLARES_TEST), assertionsIn(edit.added)];
    for (const { text } of [...tests, ...assertions]) this.#arrivals.set(text, (this.#arrivals.get(text) ?? 0) + 1);
    tally.newTests += tests.length;
    tally.newAssertions += assertions.length;
    tally.lostTests = tally.lostTests.concat(matching(edit.removed, DECLARES_TEST));
    if (isTestFile(oldPath)) tally.lostAssertions = tally.lostAssertions.concat(assertionsIn(edit.removed));
    tally.disabled ??= gained(edit, FOCUSES) ?? skipOfOldTest(edit) ?? earlyReturn(edit);
  }

  matches(): PolicyMatch[] {
    return [...this.#files].flatMap(([path, tally]) => {
      const loss = tally.isNew ? undefined : this.#lossIn(tally);
      if (!loss) return [];
      const [message, at] = loss;
      const place = { path, commit: tally.commit, line: at?.mark === '+' ? at.line : undefined };
      return { rule: POLICY.tests, confidence: 'suspect', message, evidence: at?.text ?? path, ...place };
    });
  }

  #lossIn({
    isGone,
    disabled,
    lostTests,
    newTests,
    lostAssertions,
    newAssertions,
  }: Tally): [string, Line?] | undefined {
    if (isGone) return ['A file of tests is deleted, or renamed so that it no longer runs.'];
    if (disabled) return ['Tests are turned off.', disabled];
    const tests = lostTests.length > newTests ? this.#unmoved(lostTests) : [];
    const deleted = Math.min(tests.length, lostTests.length - newTests);
    if (deleted > 0) return [`The file loses ${counted(deleted, 'test')}.`, tests[0]];
    const assertions = newAssertions === 0 ? this.#unmoved(lostAssertions) : [];
    if (assertions.length === 0) return undefined;
    return [`The file loses ${counted(assertions.length, 'assertion')}, and gains none.`, assertions[0]];
  }

  #unmoved(lost: readonly Line[]): Line[] {
    return lost.filter(({ text }) => {
      const left = this.#arrivals.get(text) ?? 0;
      this.#arrivals.set(text, left - 1);
      return left <= 0;
    });
  }
}
