/// The `allot` command: finds the subcommand and runs it.
#include "command.h"

#include <allot/config.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const command *const commands[] = {
    &replay_command, &size_command, &compare_command, &plan_command,   &inspect_command,
    &record_command, &lab_command,  &wcet_command,    &schema_command, NULL,
};

static void print_help(FILE *out)
{
    fputs("Usage: allot COMMAND [ARGUMENT...]\n"
          "       allot --help | --version\n"
          "\n"
          "Shows on this computer how a heap behaves on a 32-bit target.\n"
          "\n"
          "Commands:\n",
          out);
    for (size_t i = 0; commands[i] != NULL; i++) {
        fprintf(out, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\n"
          "Example:\n"
          "  allot replay traces/freertos-gateway.trace --heap 96K\n"
          "\n"
          "`allot COMMAND --help` describes a command.\n",
          out);
}

static command_status run(const command *chosen, int argc, char **argv)
{
    // getopt_long starts its messages with argv[0].
    static char program[32];
    snprintf(program, sizeof program, "allot %s", chosen->name);
    argv[0] = program;
    return chosen->run(argc, argv);
}

static command_status dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return COMMAND_ERROR;
    }
    const char *word = argv[1];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        print_help(stdout);
        return COMMAND_YES;
    }
    if (strcmp(word, "--version") == 0) {
        puts("allot " ALLOT_VERSION);
        return COMMAND_YES;
    }
    for (size_t i = 0; commands[i] != NULL; i++) {
        if (strcmp(word, commands[i]->name) == 0) {
            return run(commands[i], argc - 1, argv + 1);
        }
    }
    fprintf(stderr, "allot: `%s` is not a command\n", word);
    return command_point_to_help("allot");
}

int main(int argc, char **argv)
{
    const command_status status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "allot: cannot write to standard output: %s\n", strerror(errno));
        return COMMAND_ERROR;
    }
    return (int)status;
}
