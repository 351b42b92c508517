#include "cli/cli.h"

const Command command_learn = {"learn", "", "", "", NULL};
