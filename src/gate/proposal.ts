import { join } from 'node:path';
import { Readable } from 'node:stream';
import { MAX_HEADER_BYTES, parseHeader } from '../git/bundle/header.ts';
import { isGap } from '../git/change.ts';
import { Git, type GitContext } from '../git/run.ts';
import type { Connection } from '../github/connection.ts';
import { fetchUntil } from '../github/remote.ts';
import { link, modelText, type Part, paragraph, RULE } from '../markdown/parts.ts';
import { readFileSafely } from '../read/open.ts';
import { decodeText } from '../text/decode.ts';
import { sha256 } from '../text/digest.ts';
import { UserError } from '../text/errors.ts';
import { makeTemporaryFolder, removeTemporaryFolder } from '../text/temporary.ts';
import type { Action } from './actions.ts';
import type { Grant } from './grant.ts';
import { AGENT_NOTICE, BUNDLE_FILE, proposalBranch, TEXT_FILE } from './proposal-files.ts';

/** @limit A bundle that `propose` publishes | An error. */
const MAX_FILE_BYTES = 256 * 1024 * 1024;
const BASE_REF = 'refs/proposal/base';
const HOW_TO_BUNDLE = `Make it with "git bundle create ${BUNDLE_FILE} BASE..HEAD", where BASE is on the default branch.`;

/** An agent's work, byte for byte as it was judged. */
export interface Proposal {
  branch: string;
  commit: string;
  /** The commits that it builds on, which were not judged. */
  bases: string[];
  pack: Buffer;
  title: string;
  description: string;
}

function readPart(directory: string, name: string): Buffer {
  const bytes = readFileSafely(join(directory, name), { within: directory, maxBytes: MAX_FILE_BYTES });
  if (!isGap(bytes)) return bytes;
  throw new UserError(`Cannot read ${name}: ${bytes.reason}.`, `Name the folder with ${BUNDLE_FILE} and ${TEXT_FILE}.`);
}

function splitText(bytes: Buffer): Pick<Proposal, 'title' | 'description'> {
  const [first = '', ...rest] = decodeText(bytes)
    .trim()
    .split(/\r\n?|\n/);
  if (first === '') throw new UserError(`${TEXT_FILE} is empty.`, 'Write the title on its first line.');
  return { title: first.replace(/^#{1,6} /, ''), description: rest.join('\n') };
}

/** `judged` is what `sha256sum BUNDLE TEXT | sha256sum` gave where the two files were judged. */
export function readProposal(directory: string, judged: string): Proposal {
  const [bundle, text] = [readPart(directory, BUNDLE_FILE), readPart(directory, TEXT_FILE)];
  if (sha256(`${sha256(bundle)}  ${BUNDLE_FILE}\n${sha256(text)}  ${TEXT_FILE}\n`) !== judged) {
    throw new UserError('These are not the files that were judged, so nothing is published.', 'Run every job again.');
  }
  const header = parseHeader(bundle.subarray(0, MAX_HEADER_BYTES));
  const [commit, ...others] = new Set(header?.tips);
  if (!header || !commit || others.length > 0 || header.prerequisites.length === 0) {
    throw new UserError(`${BUNDLE_FILE} is not a bundle of one branch on top of a base.`, HOW_TO_BUNDLE);
  }
  const branch = proposalBranch(commit);
  return { branch, commit, bases: header.prerequisites, pack: bundle.subarray(header.length), ...splitText(text) };
}

export function proposalGrant({ branch }: Proposal): Grant {
  return { stage: 'propose', permits: [{ target: `branch:${branch}`, actions: ['propose'] }] };
}

export interface Destination {
  connection: Connection;
  env: GitContext['env'];
  defaultBranch: string;
  /** The issue that the agent worked on. */
  issue?: number;
  runUrl?: string;
}

/** A base elsewhere, such as in a fork, would bring commits into the pull request that nobody judged. */
async function unpack({ commit, bases, pack }: Proposal, context: GitContext, to: Destination): Promise<void> {
  const git = new Git(context);
  const typesOf = (ids: string[]): Promise<string> =>
    git.text(['cat-file', '--batch-check=%(objecttype)'], `${ids.join('\n')}\n`);
  const areCommits = async (ids: string[]): Promise<boolean> => (await typesOf(ids)) === 'commit\n'.repeat(ids.length);
  const refspec = `+refs/heads/${to.defaultBranch}:${BASE_REF}`;
  if (!(await fetchUntil(to.connection, context, [refspec], () => areCommits(bases)))) {
    throw new UserError(`${BUNDLE_FILE} builds on a commit that is not on ${to.defaultBranch}.`, HOW_TO_BUNDLE);
  }
  await git.text(['index-pack', '--stdin', '--fix-thin', '--strict'], Readable.from([pack]));
  if (!(await areCommits([commit]))) throw new UserError(`${BUNDLE_FILE} does not end in a commit.`, HOW_TO_BUNDLE);
}

function footer({ runUrl }: Destination): Part[] {
  const judge = runUrl ? link('Sallyport', runUrl) : 'Sallyport';
  return [RULE, paragraph(`${AGENT_NOTICE}. `, judge, ' found no threat; no person has read it yet.')];
}

/** Lends the action that publishes a proposal. Its commits stay in a bare repository, and are never checked out. */
export async function withProposal<T>(
  proposal: Proposal,
  to: Destination,
  use: (action: Action<'propose'>) => Promise<T>,
): Promise<T> {
  const { branch, commit, title, description } = proposal;
  const from = { cwd: makeTemporaryFolder('sallyport-propose-'), env: to.env };
  try {
    await unpack(proposal, from, to);
    const body = { parts: [modelText(description)], footer: footer(to) };
    return await use({ kind: 'propose', branch, commit, from, title, body, closes: to.issue });
  } finally {
    removeTemporaryFolder(from.cwd);
  }
}
