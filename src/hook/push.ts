// The commits and tags that a push would send. A hook works offline, so a remote has what its tracking branches show.
import type { Repository } from '../git/repository.ts';
import { linesOf } from '../git/run.ts';
import type { Push } from './command/publication.ts';

interface Ref {
  id: string;
  name: string;
  isHead: boolean;
  /** For an annotated tag: the commit. */
  peeled: string;
}

/** The values of each key, with the section and the last part of the key in lower case. */
type Config = (key: string) => string[];

async function configOf({ git }: Repository, overrides: Push['config']): Promise<{ get: Config; remotes: string[] }> {
  const entries = (await git.text(['config', '-z', '--list'])).split('\0').map((entry) => entry.split(/\n(.*)/s, 2));
  const all = [...entries, ...overrides];
  return {
    get: (key) => all.flatMap(([name, value = 'true']) => (name?.toLowerCase() === key.toLowerCase() ? value : [])),
    remotes: all.flatMap(([name = '']) => /^remote\.(.+)\.url$/.exec(name)?.[1] ?? []),
  };
}

async function refsOf({ git }: Repository): Promise<Ref[]> {
  const lines = linesOf(await git.text(['for-each-ref', '--format=%(objectname):%(refname):%(HEAD):%(*objectname)']));
  return lines.map((line) => {
    const [id = '', name = '', head, peeled = ''] = line.split(':');
    return { id, name, isHead: head === '*', peeled };
  });
}

const isOn = (values: readonly string[]): boolean => /^(?:true|yes|on|1)$/i.test(values.at(-1) ?? '');

/** The refspecs in effect, each reduced to its source. */
function sourcesOf({ refspecs, flags }: Push, remote: string, config: Config): string[] {
  if (flags.has('--mirror') || isOn(config(`remote.${remote}.mirror`))) return ['refs/*'];
  const wide = [...(flags.has('--all') ? ['refs/heads/*'] : []), ...(flags.has('--tags') ? ['refs/tags/*'] : [])];
  const configured = config(`remote.${remote}.push`);
  const usual = configured.length > 0 ? configured : [config('push.default').at(-1) === 'matching' ? ':' : 'HEAD'];
  const given = refspecs.length + wide.length > 0 ? refspecs.filter((refspec) => refspec !== 'tag') : usual;
  const sources = given.map((refspec) =>
    /^\+?:$/.test(refspec) ? 'refs/heads/*' : refspec.replace(/^\+|:[^:]*$/g, ''),
  );
  return [...wide, ...sources.filter((source) => source !== '' && !source.startsWith('^'))];
}

export interface Outgoing {
  /** As `git rev-list` takes them. */
  revisions: string[];
  /** The names of the branches and tags, which are published too. */
  names: string[];
  /** Whether nothing is known of the remote, so that the whole history counts. */
  isRemoteUnknown: boolean;
}

export async function outgoingOf(push: Push, repository: Repository): Promise<Outgoing> {
  const { work, flags } = push;
  const [{ get: config, remotes }, refs] = await Promise.all([configOf(repository, push.config), refsOf(repository)]);
  const branch = work.head === 'HEAD' ? refs.find(({ isHead }) => isHead)?.name.replace('refs/heads/', '') : work.head;
  const [usual = remotes.length === 1 ? remotes[0] : undefined] = [
    `branch.${branch}.pushRemote`,
    'remote.pushDefault',
    `branch.${branch}.remote`,
  ].flatMap((key) => config(key).slice(-1));
  const given = push.remote ?? usual ?? 'origin';
  const remote = remotes.find((name) => config(`remote.${name}.url`).includes(given)) ?? given;
  const known = work.newRemotes.has(remote)
    ? []
    : refs.filter(({ name }) => name.startsWith(`refs/remotes/${remote}/`));

  const sources = sourcesOf(push, remote, config);
  const matching = (source: string): Ref[] => {
    const [start = '', end = ''] = source.split('*');
    return refs.filter(({ name }) =>
      [name, name.replace(/^refs\/\w+\//, '')].some((each) => each.startsWith(start) && each.endsWith(end)),
    );
  };
  const idOf = async (revision: string): Promise<string | undefined> => (await repository.objects.read(revision))?.id;
  const wide = [...sources, ...work.tips].filter((source) => source.includes('*'));
  const single = sources.filter((source) => !source.includes('*'));
  const named = [
    ...single.map((source) => (source === 'HEAD' ? work.head : (work.refs.get(source) ?? source))),
    ...work.tips.filter((tip) => !tip.includes('*')),
  ];
  const tips = new Set(wide.flatMap(matching).map(({ id }) => id));
  for (const revision of wide.length > 0 ? [...named, ...work.refs.values()] : named) {
    // An earlier program on the line may create the name, most likely at HEAD. A branch may exist only on the remote.
    const id = (await idOf(revision)) ?? (await idOf(`refs/remotes/${remote}/${revision}`)) ?? (await idOf('HEAD'));
    if (id) tips.add(id);
  }
  const revisions = [...tips, ...known.map(({ id }) => `^${id}`)];
  const followsTags = flags.has('--follow-tags') || (isOn(config('push.followTags')) && !flags.has('--no-follow-tags'));
  if (followsTags && tips.size > 0) {
    const merged = [...tips].flatMap((id) => ['--merged', id]);
    const reached = new Set(
      linesOf(await repository.git.text(['for-each-ref', '--format=%(objectname)', ...merged, 'refs/tags'])),
    );
    for (const { id, peeled } of refs) if (peeled && reached.has(id)) revisions.push(id);
  }
  const names = [
    ...push.refspecs,
    ...refs.filter(({ id }) => tips.has(id)).map(({ name }) => name),
    ...work.refs.keys(),
  ];
  return { revisions: tips.size > 0 ? revisions : [], names, isRemoteUnknown: known.length === 0 };
}
