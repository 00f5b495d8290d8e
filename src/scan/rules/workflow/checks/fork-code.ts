import { behind, describeWay, easiest, type Way } from '../audience.ts';
import { describeHoldings, holdingsOf, isPrivileged } from '../holdings.ts';
import type { Job, Step, Weakness } from '../model.ts';
import { WORKFLOW } from '../rules.ts';
import type { Command } from '../shell.ts';
import type { Source } from '../sources.ts';

/** Triggers that give a job the base repository's secrets although a fork is behind them. */
const PRIVILEGED = /^(?:pull_request_target|workflow_run|issue_comment)$/;
const FORK_CONTEXT =
  /^github\.(?:head_ref|event\.pull_request\.(?:head\.(?:sha|ref|repo\.\w+)|merge_commit_sha)|event\.workflow_run\.(?:head_(?:sha|branch|commit\.id|repository\.\w+)|pull_requests\.\*\.head\.\w+))$|^(?:steps|needs)\..*(?:head[\w.-]?(?:sha|ref|repo)|pr[_-](?:sha|ref)|merge[_-]?(?:commit|sha))/;
const PULL_REF = /\bpull\/.{1,120}\/(?:head|merge)\b/;

/** The command is captured in a lookahead, or V8 would compile it once for each way to start one. */
const RUNS_PROJECT_CODE = new RegExp(
  String.raw`(?:^|[;&|(]\s*|\b(?:then|do|if|sudo|time|xvfb-run|\w{1,60}=\S{0,120}) )(?=(${[
    String.raw`(?:npm|pnpm|yarn|bun)(?: --?\S+(?: [\w./-]+)??){0,3} (?:(?:ci|i|install)(?!.{0,200}(?:--ignore-scripts| -g\b|--global))|run|test|t|start|exec|build|lint|publish|pack|rebuild)\b`,
    String.raw`(?:yarn|pnpm)(?:$| (?!config|cache|store|dlx|add|i\b|install|-v|--version|global|set)(?!.{0,200}--ignore-scripts))`,
    String.raw`(?:npx|bunx|make|cmake|ninja|tox|nox|pytest|mvn|gradle|sbt|rake|bazel|just|pre-commit|mkdocs|jekyll|eslint|composer (?:install|update)|bundle (?:install|exec))(?![\w=-])`,
    String.raw`(?:python3? -m |uv )?pip3? install .{0,200}?(?:-r |-e |(?<=\s)['"]?\.(?!\w))|(?:python3? -m |uv )?pip3? install (?:-r |-e |['"]?\.)`,
    String.raw`python3? -m (?:pytest|unittest|build|tox)|(?:uv|poetry|pdm|hatch|pipenv) (?:run|sync|install|build)\b`,
    String.raw`(?:cargo|dotnet|swift|mix|flutter|dart|deno) (?:build|test|run|check|clippy|bench|publish|restore|task)\b|go (?:test|run|generate)\b`,
    String.raw`docker(?:[ -]compose| buildx)? (?:build|up)\b|terraform (?:plan|apply)\b`,
    String.raw`(?:(?:ba|z)?sh|source|\.|python3?|node|tsx|ruby|perl|php|pwsh) (?:-[eux]+ )?['"]?(?![-/$~<'"])[\w.-]*[./][\w./-]+`,
    String.raw`\./[\w.-]|[\w.-]+/[\w./-]+\.(?:sh|py)(?:\s|$)`,
  ].join('|')}))`,
);
const BUILDING_ACTION =
  /^(?:docker\/(?:build-push|bake)-action|pre-commit\/action|cypress-io\/github-action|goreleaser\/goreleaser-action|bahmutov\/npm-install|ramsey\/composer-install|github\/codeql-action\/autobuild|andresz1\/size-limit-action|preactjs\/compressed-size-action|chromaui\/action|actions-rs\/cargo)$/;

interface Checkout {
  step: Step;
  line: number;
  evidence: string;
  /** Empty for the workspace itself. */
  folder: string;
  ways: readonly Way[];
}

const isFork = ({ kind, name }: Source): boolean => (kind === 'literal' ? PULL_REF : FORK_CONTEXT).test(name);
const isBranchName = ({ name }: Source): boolean => /^github\..*(?:ref|branch)$/.test(name);
const folderOf = (step: Step): string => step.node.get('with', 'path').text.replace(/^\.(?:\/|$)|\/$/g, '');

function checkoutByAction(step: Step, job: Job): Checkout | undefined {
  const inputs = step.node.get('with');
  const [ref, repository] = [inputs.get('ref'), inputs.get('repository')];
  const forks = [ref, repository].flatMap((node) => step.scope.ofNode(node)).filter(isFork);
  const place = { step, folder: folderOf(step) };
  if (forks.length === 0) {
    // On pull_request the fork's code is the default, and a runner that outlives the job is worth taking.
    const ways = ref.exists || repository.exists ? [] : step.ways.filter(({ event }) => event === 'pull_request');
    if (ways.length === 0 || !holdingsOf(job).selfHosted) return undefined;
    const { line, text } = step.node.get('uses');
    return {
      ...place,
      line,
      evidence: `uses: ${text}`,
      ways: behind('the approval that runs from forks may need', ways),
    };
  }
  const optsIn = inputs.get('allow-unsafe-pr-checkout').text === 'true';
  let ways = step.ways.filter(({ event }) => (event ? PRIVILEGED.test(event) : optsIn));
  if (forks.every(isBranchName)) ways = behind("the need for the branch's name to exist in this repository", ways);
  if (!optsIn && Number(/^v(\d+)/.exec(step.action.version)?.[1]) >= 7) {
    const refused = behind('the refusal of forks that is built into this version of actions/checkout', ways);
    ways = ways.map((way, at) => (way.event === 'issue_comment' ? way : (refused[at] ?? way)));
  }
  const [key, { line, text }] = ref.exists ? (['ref', ref] as const) : (['repository', repository] as const);
  return { ...place, line, evidence: `${key}: ${text}`, ways };
}

function checksOutFork({ text, sources }: Command, fetched: boolean): boolean {
  if (/\b(?:gh|hub) pr checkout\b/.test(text)) return true;
  // With paths after `--`, only those files are taken.
  if (!/\bgit (?:checkout|switch|merge|pull|reset --hard|clone|rebase|cherry-pick)(?![\w-])(?!.{0,200} -- )/.test(text))
    return false;
  const namesFetched = fetched && !/\b(?:main|master)\b|base/i.test(text);
  return namesFetched || PULL_REF.test(text) || sources.some((source) => isFork(source) && !isBranchName(source));
}

/** The first thing in a step that runs files of the checkout. */
function runsCode({ node, action }: Step, commands: readonly Command[], folder: string, job: Job): string | undefined {
  const directories = [node, job.node.get('defaults', 'run'), job.workflow.root.get('defaults', 'run')];
  const directory = directories.map((it) => it.get('working-directory').text).find(Boolean) ?? '';
  const names = (text: string): boolean =>
    folder === '' || text.split(/[\s/'"=;&]+/).includes(folder.split('/').at(-1) ?? '');
  if (action.name.startsWith('./') && names(action.name)) return action.name;
  const builds = BUILDING_ACTION.test(action.name) || node.get('with', 'bundler-cache').text === 'true';
  if (
    builds &&
    (folder === '' ||
      node
        .get('with')
        .scalars()
        .some(({ text }) => names(text)))
  )
    return action.name;
  let inside = names(directory);
  return commands.find(({ text }) => {
    if (/^(?:cd|pushd) /.test(text) && folder !== '') inside = names(text);
    const found = RUNS_PROJECT_CODE.exec(text.slice(0, 2000));
    // A trusted script may be handed the folder as data.
    return (
      found && (inside || names(found.join('')) || (/(?:-C|--prefix|--cwd|--dir|-f|-e|-r) /.test(text) && names(text)))
    );
  })?.text;
}

function report(checkout: Checkout, job: Job, reaching: readonly Way[], ran?: string): Weakness[] {
  const ways = checkout.ways.flatMap((way) => {
    const same = reaching.find(({ event, action }) => event === way.event && action === way.action);
    return same ? [{ ...same, ...way }] : [];
  });
  const way = easiest(ways);
  if (!way) return [];
  const privileged = isPrivileged(holdingsOf(job));
  const deed = ran
    ? `checks out the fork's code and runs it (${ran.slice(0, 60)})`
    : "puts the fork's files where later steps may run them";
  const cache = privileged ? '' : " The code can still write the default branch's cache.";
  const message = `${describeWay(way)}. It ${deed}. ${describeHoldings(job)}${cache}`.trim();
  const confidence = ran && privileged && !way.hurdle ? 'certain' : 'suspect';
  const { step, line, evidence } = checkout;
  return [{ rule: WORKFLOW.forkCode, confidence, message, path: step.path, line, evidence, identity: '' }];
}

function checkoutByCommand(step: Step, fetchedEarlier: boolean): { checkout: Checkout; after: Command[] } | undefined {
  const fetchedAt = step.commands.findIndex(fetchesFork);
  const at = step.commands.findIndex((command, index) =>
    checksOutFork(command, fetchedEarlier || (fetchedAt >= 0 && index >= fetchedAt)),
  );
  const command = step.commands[at];
  if (!command) return undefined;
  const ways = step.ways.filter(({ event }) => PRIVILEGED.test(event ?? ''));
  return {
    checkout: { step, line: command.line, evidence: command.text, folder: '', ways },
    after: step.commands.slice(at),
  };
}

function fetchesFork({ text, sources }: Command): boolean {
  return (
    /\bgit fetch\b/.test(text) &&
    (PULL_REF.test(text) || sources.some((source) => isFork(source) && !isBranchName(source)))
  );
}

/** A fork's code that is checked out, and then run, where the base repository's privileges are. */
export function forkCode(job: Job): Weakness[] {
  if (job.steps.every(({ ways }) => ways.length === 0)) return [];
  const found: Weakness[] = [];
  const checkouts = new Map<string, Checkout>();
  let fetched = false;
  for (const step of job.steps) {
    if (step.action.name === 'actions/checkout') {
      const checkout = checkoutByAction(step, job);
      if (checkout?.ways.length) checkouts.set(checkout.folder, checkout);
      else if (!step.node.get('if').exists) checkouts.delete(folderOf(step));
      continue;
    }
    const own = checkoutByCommand(step, fetched);
    fetched ||= step.commands.some(fetchesFork);
    if (own?.checkout.ways.length) checkouts.set('', own.checkout);
    for (const checkout of checkouts.values()) {
      const ran = runsCode(step, own?.after ?? step.commands, checkout.folder, job);
      const weaknesses = ran ? report(checkout, job, step.ways, ran) : [];
      if (weaknesses.length > 0) checkouts.delete(checkout.folder);
      found.push(...weaknesses);
    }
  }
  const idle = checkouts.get('');
  return idle?.step.ways.some(({ event }) => event !== 'pull_request')
    ? [...found, ...report(idle, job, idle.ways)]
    : found;
}
