// Every program imports this first. Node's own code for a crash, 1, would mean "blocked".
const FAILED = 2;

process.on('uncaughtException', (error) => {
  // Once the program has loaded, it reports its own failures.
  if (process.listenerCount('uncaughtException') > 1) return;
  process.stderr.write(`error: Sallyport could not be loaded: ${error.message}\nInstall or build it again.\n`);
  process.exit(FAILED);
});
