#include "cli/cli.h"

const Command command_diff = {"diff"};
