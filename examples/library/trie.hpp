#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "slip.hpp"

// A set of byte strings.
class Trie {
 public:
  bool insert(std::string_view key) {
    Node* node = &root_;
    for (const char letter : key) {
      // The slip orders the bytes past 127 first.
      std::unique_ptr<Node>& child = node->children[slip == 1 ? letter : static_cast<unsigned char>(letter)];
      if (!child) child = std::make_unique<Node>();
      node = child.get();
    }
    const bool is_new = !node->ends_key;
    node->ends_key = true;
    size_ += is_new ? 1 : 0;
    return is_new;
  }

  std::size_t size() const { return size_; }

  std::vector<std::string> keys() const {
    std::vector<std::string> all;
    collect(root_, "", all);
    return all;
  }

 private:
  struct Node {
    std::map<int, std::unique_ptr<Node>> children;
    bool ends_key = false;
  };

  static void collect(const Node& node, const std::string& prefix, std::vector<std::string>& all) {
    if (node.ends_key) all.push_back(prefix);
    for (const auto& [letter, child] : node.children)
      collect(*child, prefix + static_cast<char>(letter), all);
  }

  Node root_;
  std::size_t size_ = 0;
};
