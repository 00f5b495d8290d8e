import { behind, describeWay, easiest, type Way } from '../../../../workflow/audience.ts';
import type { Command } from '../../../../workflow/commands.ts';
import { describeHoldings, holdingsOf, isPrivileged, SELF_HOSTED } from '../../../../workflow/holdings.ts';
import type { Job, Step } from '../../../../workflow/model.ts';
import { runsProjectCode } from '../../../../workflow/project-code.ts';
import type { Source } from '../../../../workflow/sources.ts';
import { WORKFLOW } from '../rules.ts';
import type { Weakness } from '../weakness.ts';
import { anyOf, type Check } from './check.ts';

/** Triggers that give a job the base repository's secrets although a fork is behind them. */
const PRIVILEGED = /^(?:pull_request_target|workflow_run|issue_comment)$/;
const OPT_IN = 'allow-unsafe-pr-checkout';
const FORK_CONTEXT =
  /^github\.(?:head_ref|event\.pull_request\.(?:head\.(?:sha|ref|repo\.\w+)|merge_commit_sha)|event\.workflow_run\.(?:head_(?:sha|branch|commit\.id|repository\.\w+)|pull_requests\.\*\.head\.\w+))$|^(?:steps|needs)\..*(?:head[\w.-]?(?:sha|ref|repo)|pr[_-](?:sha|ref)|merge[_-]?(?:commit|sha))/;
const PULL_REF = /\bpull\/.{1,120}\/(?:head|merge)\b/;

const USES_GIT = /\b(?:git|gh|hub)\b/;
const PLACE_OPTION = /^(?:-C|--prefix|--cwd|--dir|-f|-e|-r|install|build)$/;
const TAKES_FILES = ['checkout', 'switch', 'merge', 'pull', 'reset', 'clone', 'rebase', 'cherry-pick'];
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
  const optsIn = inputs.get(OPT_IN).text === 'true';
  let ways = step.ways.filter(({ event }) => (event ? PRIVILEGED.test(event) : optsIn));
  if (forks.every(isBranchName)) ways = behind("the need for the branch's name to exist in this repository", ways);
  if (!optsIn && Number(/^v(\d+)/.exec(step.action.version)?.[1]) >= 7) {
    const refused = behind('the refusal of forks that is built into this version of actions/checkout', ways);
    ways = ways.map((way, at) => (way.event === 'issue_comment' ? way : (refused[at] ?? way)));
  }
  const [key, { line, text }] = ref.exists ? (['ref', ref] as const) : (['repository', repository] as const);
  return { ...place, line, evidence: `${key}: ${text}`, ways };
}

/** What follows `git`, past options such as `-C folder`. */
function gitSubcommand({ program, args }: Command): string | undefined {
  return program === 'git' ? args.find((arg, at) => arg[0] !== '-' && !/^-[cC]$/.test(args[at - 1] ?? '')) : undefined;
}

function checksOutFork(command: Command, fetched: boolean): boolean {
  const { program, args, text, sources } = command;
  if ((program === 'gh' || program === 'hub') && args[0] === 'pr' && args[1] === 'checkout') return true;
  const subcommand = gitSubcommand(command) ?? '';
  // With paths after `--`, only those files are taken.
  if (!TAKES_FILES.includes(subcommand) || args.slice(0, -1).includes('--')) return false;
  if (subcommand === 'reset' && !args.includes('--hard')) return false;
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
  return commands.find((command) => {
    const { program, args, text } = command;
    if ((program === 'cd' || program === 'pushd') && folder !== '') inside = names(text);
    // A trusted script may be handed the folder as data, so it counts only as the program, its script or its place.
    const places = [text.split(' ', 1)[0], args[0], ...args.filter((_, at) => PLACE_OPTION.test(args[at - 1] ?? ''))];
    return runsProjectCode(command) && (inside || names(places.join(' ')));
  })?.evidence;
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
  const commands = step.script.commandsIf(USES_GIT);
  const fetchedAt = commands.findIndex(fetchesFork);
  const at = commands.findIndex((command, index) =>
    checksOutFork(command, fetchedEarlier || (fetchedAt >= 0 && index >= fetchedAt)),
  );
  const command = commands[at];
  if (!command) return undefined;
  const ways = step.ways.filter(({ event }) => PRIVILEGED.test(event ?? ''));
  return {
    checkout: { step, line: command.line, evidence: command.evidence, folder: '', ways },
    after: commands.slice(at),
  };
}

function fetchesFork(command: Command): boolean {
  const { text, sources } = command;
  return (
    gitSubcommand(command) === 'fetch' &&
    (PULL_REF.test(text) || sources.some((source) => isFork(source) && !isBranchName(source)))
  );
}

/** A fork's code that is checked out, and then run, where the base repository's privileges are. */
function findForkCode(job: Job): Weakness[] {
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
    const isPrivilegedStep = step.ways.some(({ event }) => PRIVILEGED.test(event ?? ''));
    const own = isPrivilegedStep ? checkoutByCommand(step, fetched) : undefined;
    fetched ||= isPrivilegedStep && step.script.commandsIf(USES_GIT).some(fetchesFork);
    if (own?.checkout.ways.length) checkouts.set('', own.checkout);
    for (const checkout of checkouts.values()) {
      const ran = runsCode(step, own?.after ?? step.script.commands, checkout.folder, job);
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

const ADMITS_FORKS = anyOf(PRIVILEGED, OPT_IN, SELF_HOSTED);

export const forkCode: Check = { applies: ({ text }) => ADMITS_FORKS.test(text), find: findForkCode };
