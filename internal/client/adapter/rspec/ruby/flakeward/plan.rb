# frozen_string_literal: true

module FlakewardAdapter
  # Gives each example a key, and tells flakeward of it. It works on whole lists, which Ruby does much faster.
  class Plan
    # @param stream [Stream]
    def initialize(stream)
      @stream = stream
      @keys = {}.compare_by_identity
      @ids = []
      @descriptions = []
      @group_fields = {}.compare_by_identity
    end

    # Plans the examples that are to run.
    # @param groups [Array<Class>] all those of one file
    # @return [void]
    def add(groups)
      titles = groups.map { |group| titles(group.examples) }
      return groups.zip(titles) { |group, all| add_plain(group, all) } if plain?(titles)

      groups.flat_map(&:filtered_examples).each { |example| key(example) }
    end

    # Plans an example if it is new, or names it again once it has generated its description.
    # @param example [RSpec::Core::Example]
    # @return [Integer]
    def key(example)
      key = @keys[example] ||= @ids.push(FlakewardAdapter.names.id(example)).size - 1
      rename(example, key) unless @descriptions[key] == example.metadata[:full_description]
      key
    end

    private

    # @param example [RSpec::Core::Example]
    # @param key [Integer]
    # @return [void]
    def rename(example, key)
      renumbered = @descriptions[key] ? FlakewardAdapter.names.renumber(example) : []
      @descriptions[key] = example.full_description.dup
      [example, *renumbered].uniq.each { |renamed| describe(renamed) }
    end

    # @param examples [Array<RSpec::Core::Example>]
    # @return [Array<String>] their full descriptions, with an empty one for each that is to generate its own
    def titles(examples)
      examples.map do |example|
        metadata = example.metadata
        metadata[:description].empty? ? '' : metadata[:full_description]
      end
    end

    # @param titles [Array<Array<String>>] those of each group in a file
    # @return [Boolean] whether each is also its example's name and id
    def plain?(titles)
      all = [''].concat(*titles)
      !all.uniq! && Text.printable?(all)
    end

    # @param group [Class]
    # @param titles [Array<String>] those of all its examples
    # @return [void]
    def add_plain(group, titles)
      examples = group.filtered_examples
      return if examples.empty?

      titles = titles(examples) unless examples == group.examples
      names = %("titled":["id","name"],"titles":#{Text.list(titles)})
      @stream.add(%({"type":"tests","first":#{@ids.size},#{fields(group)},#{names}}))
      admit(examples, titles)
    end

    # @param examples [Array<RSpec::Core::Example>]
    # @param titles [Array<String>] their descriptions, which are their ids
    # @return [void]
    def admit(examples, titles)
      key = @ids.size - 1
      examples.each { |example| @keys[example] = key += 1 }
      @ids.concat(titles)
      @descriptions.concat(titles)
    end

    # @param example [RSpec::Core::Example]
    # @return [void]
    def describe(example)
      key = @keys[example]
      names = FlakewardAdapter.names
      texts = Text.fields(key: key.to_s, id: @ids[key], name: names.name(example))
      numbers = %("line":#{line(example)},"namesake":#{names.number(example)})
      @stream.add(%({"type":"test",#{texts},#{fields(example.example_group)},#{numbers}}))
    end

    # @param group [Class]
    # @return [String] the fields that its examples share, with the class that rspec_junit_formatter gives them
    def fields(group)
      @group_fields[group] ||= begin
        path = group.parent_groups.last.metadata[:file_path]
        name = path.sub(%r{\.[^/]*\z}, '').tr('/', '.').gsub(/\A\.+|\.+\z/, '')
        %("suites":["rspec"],#{Text.fields(class: name, file: FlakewardAdapter.file(group))})
      end
    end

    # @param example [RSpec::Core::Example]
    # @return [Integer] 0 if the example is shared from another file
    def line(example)
      metadata = example.metadata
      metadata[:file_path] == metadata[:rerun_file_path] ? metadata[:line_number].to_i : 0
    end
  end
end
