#pragma once

#include <stdio.h>

// A terminal hands a key over with Enter.
#define _getch getchar
#define getch getchar
#define _getche getchar
#define _kbhit() 1
#define kbhit() 1
