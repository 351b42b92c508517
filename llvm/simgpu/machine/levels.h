/* levels.h: the tree from each work-item up to memory, and the two regions whose writes travel it apart. */
#pragma once

/* One for each memory scope. Local memory lies at SIM_GROUP, buffers at SIM_DEVICE, fine-grained SVM at SIM_SYSTEM. */
typedef enum { SIM_ITEM, SIM_SUB_GROUP, SIM_GROUP, SIM_DEVICE, SIM_SYSTEM, SIM_LEVELS } SimLevel;

/* In the order of the bits of a fence's flags. */
typedef enum { SIM_LOCAL_REGION, SIM_GLOBAL_REGION, SIM_REGIONS } SimRegion;
