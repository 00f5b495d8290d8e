// What the GitHub CLI would publish.
import { forgeClient, type Subcommand, withoutOperands } from './forge-client.ts';
import type { Program } from './programs.ts';

const POST = { texts: '-t --title -b --body --subject', bodies: '-F --body-file --recover', files: '--attach' };
const CLOSE = { texts: '-c --comment' };
const DESCRIBED = { texts: '-d --description --desc --title --body --readme --text' };
const GIST = { texts: '-d --desc -f --filename' };
const RELEASE: Subcommand = {
  texts: '-t --title -n --notes',
  bodies: '-F --notes-file',
  valued: '--target --tag --notes-start-tag --discussion-category',
  filesFrom: 1,
  pushes: ({ has, operand }) => has('--notes-from-tag') && { refspecs: [operand(0) ?? 'HEAD'] },
};

const SUBCOMMANDS: [RegExp, Subcommand][] = [
  [/^(?:issue|pr) (?:close|reopen)$/, CLOSE],
  [
    /^pr (?:create|new)$/,
    {
      ...POST,
      bodies: `${POST.bodies} -T --template`,
      valued: '-B -H -a -l -m -p -r',
      pushes: ({ has }) => has('-f', '--fill', '--fill-first', '--fill-verbose') && {},
    },
  ],
  [/^(?:issue|pr|discussion) (?:create|new|edit|comment|review|merge|revert)$/, POST],
  [/^gist (?:create|new)$/, { ...GIST, filesFrom: 0, readsStdin: withoutOperands }],
  [/^gist edit$/, { ...GIST, files: '-a --add', valued: '-r --remove', filesFrom: 1 }],
  [/^gist rename$/, {}],
  [/^(?:ssh|gpg)-key add$/, { texts: '-t --title', valued: '--type', filesFrom: 0, readsStdin: withoutOperands }],
  [/^release (?:create|new|edit|upload)$/, RELEASE],
  [
    /^(?:repo|label|project) (?:create|new|edit|item-create|item-edit)$/,
    {
      ...DESCRIBED,
      valued: '-s --source -r --remote',
      pushes: ({ has, option }) =>
        has('--push') && { folder: option('-s', '--source'), remote: '', refspecs: ['HEAD'] },
    },
  ],
  [/^variable set$/, { texts: '-b --body', files: '-f --env-file', readsStdin: (options) => options.size === 0 }],
  [/^workflow run$/, { texts: '-f --raw-field', fields: '-F --field', readsStdin: (options) => options.has('--json') }],
  [/^agent-task create$/, { bodies: '-F --from-file', valued: '-b --base -a --custom-agent', hasTextOperands: true }],
  [/^api\b/, { texts: '-f --raw-field', fields: '-F --field', bodies: '--input', valued: '-H --header -X -q -t -p' }],
];

export const gh: Program = forgeClient('gh', SUBCOMMANDS);
