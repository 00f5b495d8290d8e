import { serveTasks } from '../scan/tasks/serve.ts';

serveTasks();
