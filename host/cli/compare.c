#include "cli/cli.h"

const Command command_compare = {"compare", "", "", "", NULL};
