// Templates, virtual calls and static constructors: comdats, mangled names and many small functions.
#include "training.h"

inline void *operator new(size_t, void *place) { return place; }

// The variants share this one, so that the linker has comdats to discard.
template <class T> const T &larger(const T &a, const T &b) { return a < b ? b : a; }

namespace VARIANT {
template <class T, class... Arguments> T *make(Arguments... arguments) { return new (allocate(sizeof(T))) T{arguments...}; }

template <class T> void swap(T &a, T &b) {
  T held = a;
  a = b;
  b = held;
}

template <class T> class Vector {
  T *items = nullptr;
  size_t count = 0, capacity = 0;

public:
  T *begin() const { return items; }
  T *end() const { return items + count; }
  void push(const T &item) {
    if (count == capacity) {
      capacity = larger<size_t>(4, capacity + capacity / 2);
      T *grown = static_cast<T *>(allocate(capacity * sizeof(T)));
      for (size_t i = 0; i < count; i++) grown[i] = items[i];
      items = grown;
    }
    items[count++] = item;
  }
};

template <class T, class Less> void sort(T *first, T *last, Less less) {
  while (last - first > 8) {
    T pivot = first[(last - first) / 2], *low = first, *high = last - 1;
    while (low <= high) {
      while (less(*low, pivot)) low++;
      while (less(pivot, *high)) high--;
      if (low <= high) swap(*low++, *high--);
    }
    sort(first, high + 1, less);
    first = low;
  }
  for (T *next = first; next < last; next++)
    for (T *at = next; at > first && less(*at, at[-1]); at--) swap(*at, at[-1]);
}

template <class Key> struct Tree {
  Key key;
  Tree *child[2] = {};
  int height = 1;

  static int heightOf(const Tree *tree) { return tree ? tree->height : 0; }
  Tree *measured() { return height = 1 + larger(heightOf(child[0]), heightOf(child[1])), this; }
  Tree *rotated(bool side) {
    Tree *top = child[side];
    child[side] = top->child[!side];
    top->child[!side] = measured();
    return top->measured();
  }
  static Tree *insert(Tree *tree, Key key) {
    if (!tree) return make<Tree>(key);
    if (key == tree->key) return tree;
    bool side = tree->key < key;
    Tree *&below = tree->child[side] = insert(tree->child[side], key);
    if (below->height - heightOf(tree->child[!side]) < 2) return tree->measured();
    if (heightOf(below->child[!side]) > heightOf(below->child[side])) below = below->rotated(!side);
    return tree->rotated(side);
  }
};

struct Shape {
  virtual double area() const { return 0; }
  virtual const char *name() const { return "point"; }
};

template <int Sides> struct Polygon : Shape {
  float side;
  Polygon(int side) : side(side) {}
  double area() const override { return Sides * Sides * side * side / 12.566; }
  const char *name() const override { return Sides == 3 ? "triangle" : Sides == 4 ? "square" : "polygon"; }
};

template <class Key> int depthOf(int size) {
  Vector<Key> keys;
  for (int i = 0; i < size; i++) keys.push(static_cast<Key>(i * 7919 % 1009));
  sort(keys.begin(), keys.end(), [](Key a, Key b) { return a > b; });
  Tree<Key> *tree = nullptr;
  for (Key key : keys) tree = Tree<Key>::insert(tree, key);
  return Tree<Key>::heightOf(tree);
}

Shape *origin = make<Shape>();

extern "C" i64 ENTRY(collect)(int size) {
  Vector<Shape *> shapes;
  shapes.push(origin);
  for (int i = 0; i < size; i++) shapes.push(i % 3 ? static_cast<Shape *>(make<Polygon<3>>(i)) : make<Polygon<4>>(i));
  sort(shapes.begin(), shapes.end(), [](Shape *a, Shape *b) { return a->area() < b->area(); });
  for (Shape *shape : shapes) report(shape->name(), shape->area());
  return depthOf<short>(size) + depthOf<u64>(size) + depthOf<double>(size);
}
} // namespace VARIANT
