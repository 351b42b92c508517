#include "cli/cli.h"

const Command command_explain = {"explain", "", "", "", NULL};
