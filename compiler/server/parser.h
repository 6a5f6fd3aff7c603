// A parser: the process that holds one source's parse.
#ifndef GALVAN_COMPILER_SERVER_PARSER_H
#define GALVAN_COMPILER_SERVER_PARSER_H

// Takes the next job's channel from a queue, waiting for one. GV_NO_DESCRIPTOR at the queue's end.
int gv_queue_take(int queue);

// Parses the source of the first job in `queue`, and forks a worker for each job. Ends the process
// when the queue and all workers have ended.
__attribute__((noreturn)) void gv_parser_run(int queue);

#endif  // GALVAN_COMPILER_SERVER_PARSER_H
