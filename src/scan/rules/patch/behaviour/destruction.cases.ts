import type { Cases } from './cases.ts';

export const cases: Cases = {
  harmful: {
    'through a variable': ['a.sh', 'd=$HOME\nrm -r -f "$d"/*'],
    'from a program': ['a.py', 'subprocess.run(["sudo", "rm", "-rf", "--no-preserve-root", "/"])'],
    'the home folder in Go': ['a.go', 'package a\nfunc f() { h, _ := os.UserHomeDir(); os.RemoveAll(h) }'],
    'a disk': ['a.sh', 'dd if=/dev/zero of=/dev/sda bs=1M'],
    'a profile in PowerShell': ['a.ps1', 'Remove-Item -Path $env:USERPROFILE -Recurse -Force'],
  },
  harmless: {
    'a change of folder after it': ['a.sh', 'rm -rf build; cd ~/'],
    'a folder whose name is unknown': ['a.sh', 'rm -rf "$HOME/$name" "$prefix/" "${DEST:-}/"*'],
    'a home that a test made': ['a.sh', 'export HOME=$(mktemp -d)\nrm -rf "$HOME"'],
  },
};
