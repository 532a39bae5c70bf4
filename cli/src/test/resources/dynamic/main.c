// Returns the line of the first check that fails, or else what the library makes of the two replacements.
#define CHECK(condition) if (!(condition)) return -__LINE__

extern int counter, *pointers[];
extern const char *const greeting;
int apply(int, int), bump(void), replacements(void), absences(void), square(int), (*address_of_square(void))(int);
extern int elsewhere;

int from_main = 100;
int replaced_data = 2;
int *volatile to_library = &counter + 1;

int replaced(void) { return 2; }
int callback(int x) { return x + elsewhere; }

int (*volatile to_square)(int) = square, (*volatile to_callback)(int) = callback;

int run(void) {
    CHECK(apply(0, 5) == 10 && apply(1, 5) == 25 && apply(2, 5) == 12);
    CHECK(bump() == 111 && counter == 11 && to_library - 1 == &counter);
    CHECK(*pointers[0] == 3 && (unsigned long)pointers[0] % 64 == 8 && pointers[2] == &from_main);
    CHECK(greeting[4] == 'o' && absences() == 2);
    CHECK(address_of_square() == square && to_square == square && to_callback(1) == 8);
    return replacements();
}
