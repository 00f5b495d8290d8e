// What the GitLab CLI would publish. Its CI variables and secure files are where secrets belong, so they are not judged.
import { forgeClient, type Subcommand, withoutOperands } from './forge-client.ts';
import type { Program } from './programs.ts';

const DESCRIBED = { texts: '-t --title -d --description', bodies: '--description-file', files: '--attach' };
const FILES = { filesFrom: 0, readsStdin: withoutOperands };

const SUBCOMMANDS: [RegExp, Subcommand][] = [
  [
    /^mr (?:create|new)$/,
    { ...DESCRIBED, valued: '-a -b -H -i -l -m -s', pushes: ({ has }) => has('-f', '--fill', '--push') && {} },
  ],
  [/^(?:issue|mr|label|milestone) (?:create|new|update|edit)$/, DESCRIBED],
  [
    /^(?:issue|mr|incident) (?:note|comment)$/,
    {
      texts: '-m --message',
      files: '--attach',
      readsStdin: (options) => !options.has('-m') && !options.has('--message'),
    },
  ],
  [/^mr (?:merge|accept)$/, { texts: '-m --message --squash-message' }],
  [/^snippet (?:create|new)$/, { ...FILES, texts: `${DESCRIBED.texts} -f --filename`, valued: '-v --visibility' }],
  [/^(?:ssh|gpg|deploy)-key add$/, { ...FILES, texts: '-t --title', valued: '-e --expires-at -u --usage-type' }],
  [
    /^release (?:create|upload)$/,
    {
      texts: '-n --name -N --notes -T --tag-message -a --assets-links',
      bodies: '-F --notes-file',
      valued: '-m --milestone -r --ref -D --released-at --package-name',
      filesFrom: 1,
    },
  ],
  [/^(?:repo|project) (?:create|update)$/, { texts: '-d --description' }],
  [/^api$/, { texts: '-f --raw-field', fields: '-F --field --form', bodies: '--input', valued: '-H --header -X' }],
];

export const glab: Program = forgeClient('glab', SUBCOMMANDS);
