import { expect, test } from 'vitest';
import { runProcess } from './support/cli.ts';

test('the demo blocks a pull request, passes it once mended, answers an issue, and calls its model scripted', async () => {
  const { code, stdout, stderr } = await runProcess([process.execPath, '--import', 'tsx', 'scripts/demo.ts']);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  const [opening, blocked, mended, fixed, issue, hook] = stdout.split('\n== ');
  expect(opening).toContain('The model is scripted');
  expect(blocked).toMatch(/Model requests: 0\nStatus: +failure.*patch\/download-and-run/s);
  expect(mended).toMatch(/Model requests: 2\nStatus: +success.*Strings are joined/s);
  expect(mended).toMatch(/Inline, on src\/sum\.js:2\n.*```suggestion/s);
  expect(fixed).toContain('**Outdated:**');
  expect(issue).toMatch(/Labels: +bug, needs-info.*Which version do you use\?/s);
  expect(hook).toMatch(/With the token: deny\nWithout it: +no answer.*secret\/github-token in debug\.log:2/s);
});
