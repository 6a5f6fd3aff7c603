// Overloads by address space whose bodies differ.
// RUN: test o=zeros:2 scenes=zeros:1 given=zeros:1 --threads 1 --expect o=7,0
// RUN: hidden p=zeros:1 --threads 1 --expect p=41,0,0
// RUN: linked p=zeros:1 --threads 1 --expect p=41,0,0
// RUN: passes p=zeros:1 --threads 1 --expect p=41,0,0
#include "check.h"

struct Point {
  int x;
  int list[2];
};
struct Scene {
  Point origin;
  Point corners[2];
};
constant Point fixed = {1};

int space(thread const Point& p);
int space(device const Point& p) {
  Point copy = p;
  return 10 * space(copy) + 1;
}
int space(thread const Point& p) { return 4; }
int space(constant Point& p) { return 2; }
int space(threadgroup const Point& p) { return 3; }
int space(int x) { return 0; }

// An array parameter is a pointer.
void fill(int value, thread int out[2]) { out[0] = out[1] = value; }
void fill(int value, device int* out) {
  int local[2];
  fill(value + 1, local);
  out[0] = local[1];
}

template <class T>
int first(const device T* p, int extra = 0) {
  return *p + extra;
}
template <class T>
int first(thread T* p, int extra = 0) {
  return -*p;
}

Point make() { return Point(); }
struct Visitor {
  int visit(constant Point* points) const { return ::space(points[1]); }
};

kernel void test(device int* o, device Scene* scenes, constant Scene& given) {
  threadgroup Point shared[2];
  Point a = {5}, b = a;
  CHECK(space(a) == 4 && space(b) == 4 && space(make()) == 4 && space(a.x) == 0);
  CHECK(space(fixed) == 2 && space(given.origin) == 2 && Visitor().visit(given.corners) == 2);
  CHECK(space(shared[1]) == 3 && space(scenes->corners[1]) == 41 && space(scenes[0].origin) == 41);
  {
    device Point& a = scenes->origin;
    device Point* b = &a;
    CHECK(space(a) == 41 && space(*b) == 41 && space(*(device Point*)o) == 41);
  }
  CHECK(space(a) == 4);
  fill(7, a.list);
  fill(7, scenes->origin.list + 1);
  CHECK(a.list[1] == 7 && scenes->origin.list[1] == 8 && scenes->origin.list[0] == 0);
  CHECK(first(&a.x) == -5 && first<int>(&scenes->origin.list[1], 1) == 9);
}

// The space is part of the type, wherever that comes from.
kernel void hidden(device Point* p) {
  auto q = p;
  p->x = space(*q);
}
struct Link {
  device Point* target;
};
kernel void linked(device Point* p) {
  Link link = {p};
  p->x = space(link.target[0]);
}
kernel void passes(device Point* p) {
  int (*chosen)(device const Point&) = space;
  p->x = chosen(*p);
}
